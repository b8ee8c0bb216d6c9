// A plain file host for the static site, which serves it from a sub-folder.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves a folder until the test ends. */
export async function host(t, folder) {
  const server = createServer(async (request, response) => {
    const [, name] = new URL(request.url, "http://localhost").pathname.split("/board/");
    const path = join(folder, name || "index.html");
    const bytes = name === undefined ? null : await readFile(path).catch(() => null);
    response.writeHead(bytes ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}/board/`, stop };
}
