// The solver in Web Workers. In the static site this file takes the place of the one that talks to the server.

/** Nothing can be lost here, so it has no events. */
export const connection = new EventTarget();

const compiled = fetch("solver_bg.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

// Without a service worker, as over plain HTTP, the site works but needs the network.
navigator.serviceWorker?.register("offline.js").catch(() => {});

/** A worker, and its messages in order. */
class Solver {
  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.worker = new Worker("worker.js", { type: "module" });
    this.worker.postMessage({ module });
    this.hasFailed = false;
    this.messages = new ReadableStream({
      start: (queue) => {
        this.worker.addEventListener("message", ({ data }) => queue.enqueue(JSON.parse(data)));
        this.worker.addEventListener("error", (event) => {
          event.preventDefault();
          this.hasFailed = true;
          queue.error(new Error("the program failed at this request"));
        });
      },
    }).getReader();
  }

  async next() {
    return (await this.messages.read()).value;
  }

  /** Ends the worker, which frees its memory. Whoever waits for a message gets none. */
  end() {
    this.worker.terminate();
    this.messages.cancel().catch(() => {});
  }
}

/** @type {Solver | undefined} One worker answers all the queries, in order. */
let clerk;

/**
 * The answer to a query, or `{error}`.
 * @param {string} kind
 * @param {any} request
 */
export async function query(kind, request) {
  if (kind === "stop") {
    URL.revokeObjectURL(request.search);
    return {};
  }
  const module = await compiled;
  if (!clerk || clerk.hasFailed) {
    clerk?.end();
    clerk = new Solver(module);
  }
  clerk.worker.postMessage(kind === "start" ? {} : { query: JSON.stringify({ [kind]: request }) });
  return clerk.next();
}

/**
 * Each event of a search, as it comes. The search has a worker of its own, and is named by the address that stops it.
 * @param {string} kind
 * @param {unknown} request
 * @param {AbortSignal} signal
 */
export async function* listen(kind, request, signal) {
  const module = await compiled;
  signal.throwIfAborted();
  const [solver, lifeline] = [new Solver(module), URL.createObjectURL(new Blob())];
  signal.addEventListener("abort", () => solver.end());
  solver.worker.postMessage({ search: JSON.stringify({ [kind]: request }), lifeline });
  try {
    for (let event = { search: lifeline }; event; event = await solver.next()) yield event;
  } finally {
    solver.end();
    URL.revokeObjectURL(lifeline);
  }
}

export function watchServer() {}
