// Serves one build from a cache. A newer one waits until the page asks for it, or is closed.
const PREFIX = `provost ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.version;

self.addEventListener("install", (event) => {
  // The host's own caching could give an older page.
  const requests = ["./", ...BUILD.files].map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

self.addEventListener("activate", (event) => event.waitUntil(tidy().then(() => self.clients.claim())));

self.addEventListener("message", () => self.skipWaiting());

self.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));

// The build before this one stays, since another tab may still be running it.
async function tidy() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
}

async function serve(request) {
  const loosely = { ignoreSearch: true, ignoreVary: true };
  const own = await caches.match(request, { ...loosely, cacheName: CACHE });
  return own ?? (await caches.match(request, loosely)) ?? fetch(request);
}
