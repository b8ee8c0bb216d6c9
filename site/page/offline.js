// The service worker. It keeps one whole version of the site, so that the board works with no network.
/* global SITE, importScripts */

importScripts("offline-files.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** Other sites may share the host, so the names of our caches start with our address. */
const PREFIX = `${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...SITE.files].map((file) => new Request(file, { cache: "reload" })));
}

/** A new version takes over only once every tab of the old one is closed, so no page mixes two versions. */
async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
