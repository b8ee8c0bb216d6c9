// A worker that runs the solver. Its first message is the compiled module, and each later one is a request.

import { initSync, query, search, start } from "./solver.js";

/** The address whose end asks this worker's search to stop. */
let lifeline = "";

// The solver calls these.
Object.assign(globalThis, {
  sendToPage: (/** @type {string} */ json) => postMessage(json),

  // A busy worker hears no messages, and shared memory needs headers that a file host does not send. But a worker can
  // wait for a request, and the request for a blob fails once the page has revoked its address.
  isAskedToStop() {
    const request = new XMLHttpRequest();
    try {
      request.open("GET", lifeline, false);
      request.send();
      return request.status !== 200;
    } catch {
      return true;
    }
  },
});

addEventListener("message", ({ data }) => {
  if (data.module) initSync({ module: data.module });
  else if (data.query) query(data.query);
  else if (data.search) {
    lifeline = data.lifeline;
    search(data.search);
  } else start();
});
