// Lets the static build start offline, and replaces one version by the next as a whole.
//
// Every file but index.html has a hash in its address, so no page can get another version's file.
// A new version takes over only when all its files are here. .ci/site_page.py puts this script in
// the site's top folder, after a definition of BUILD.

/**
 * `index` is the text of index.html, which if fetched might be another version's.
 * @typedef {{ url: string, integrity: string }} Listed
 * @type {{ version: string, index: string, page: Listed[], engine: Listed[], networks: Listed[] }}
 */
const { version, index, page, engine, networks } = Reflect.get(self, "BUILD");
/** @type {any} */
const worker = self;
/** @type {string} */
const HOME = worker.registration.scope; // also names the cache, and the channel to open pages

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === HOME || address === `${HOME}index.html`) {
    event.respondWith(new Response(index, { headers: { "Content-Type": "text/html" } }));
  } else if (page.some(({ url }) => HOME + url === address)) {
    event.respondWith(cachedOrFetched(event.request)); // downloads.js looks up the other files
  }
};

/** A game that could be played offline before an update can be played offline after it. */
async function install() {
  const cache = await caches.open(HOME);
  const kept = (await cache.keys()).map((request) => request.url);
  /** @param {string} url */
  const fileName = (url) => url.slice(url.lastIndexOf("/"));
  const played = networks.filter(({ url }) => kept.map(fileName).includes(fileName(url)));
  const missing = [...page, ...engine, ...played].filter(({ url }) => !kept.includes(HOME + url));
  await Promise.all(
    missing.map(({ url, integrity }) => cache.add(new Request(url, { integrity }))),
  );
  await worker.skipWaiting();
}

async function activate() {
  new BroadcastChannel(HOME).postMessage(version);
  if (worker.registration.installing) return; // a still newer version's files are arriving
  const current = [...page, ...engine, ...networks].map(({ url }) => HOME + url);
  const cache = await caches.open(HOME);
  const outdated = (await cache.keys()).filter(({ url }) => !current.includes(url));
  await Promise.all(outdated.map((request) => cache.delete(request)));
}

/** @param {Request} request */
async function cachedOrFetched(request) {
  const cached = await caches.match(request.url, { cacheName: HOME }).catch(() => null);
  return cached ?? fetch(request);
}
