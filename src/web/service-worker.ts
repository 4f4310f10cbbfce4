// Caches one complete build, so that local games load offline. The build defines `BUILD` and `FILES`.
declare const BUILD: string;
declare const FILES: string[];

interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const CACHE_PREFIX = 'gridplay-';
const CACHE_NAME = CACHE_PREFIX + BUILD;
const CACHED_PATHS = new Set(FILES);
/** The status codes of a reverse proxy whose upstream server is down. */
const GATEWAY_ERRORS = [502, 503, 504];
/** These are not pages of the app, and their own 503 must be shown. */
const SERVER_PATHS = /^\/(api\/|(healthz|readyz|metrics|ws)$)/;

const scope = self as unknown as {
  readonly clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

scope.addEventListener('install', (event) => {
  event.waitUntil(caches.open(CACHE_NAME).then((cache) => cache.addAll([...CACHED_PATHS])));
});

// Activation waits until every page of the previous build has closed, so none loses files that it may still load.
scope.addEventListener('activate', (event) => {
  event.waitUntil(deleteOldCaches().then(() => scope.clients.claim()));
});

scope.addEventListener('fetch', (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.mode === 'navigate') {
    if (!SERVER_PATHS.test(pathname)) event.respondWith(fetchPage(request));
  } else if (CACHED_PATHS.has(pathname)) {
    event.respondWith(readCachedResponse(pathname).then((response) => response ?? fetch(request)));
  }
});

/** The server's page, or the cached one if the server is unreachable. */
async function fetchPage(request: Request): Promise<Response> {
  const response = await fetch(request).catch(() => undefined);
  if (response && !GATEWAY_ERRORS.includes(response.status)) return response;
  return (await readCachedResponse('/index.html')) ?? response ?? Response.error();
}

function readCachedResponse(path: string): Promise<Response | undefined> {
  return caches.match(path, { cacheName: CACHE_NAME, ignoreVary: true });
}

async function deleteOldCaches(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME) await caches.delete(name);
  }
}
