// The service worker. A page always comes from the server, unless that cannot be reached.

import { keptFile, keptPage, missingPage } from "./kept.js";
import { isUnreachable, root } from "./site.js";
import { sync } from "./sync.js";

// On a train a request may neither succeed nor fail.
const PATIENCE_MS = 8000;

addEventListener("install", () => skipWaiting());

addEventListener("activate", (event) => {
  // A preloaded request is the browser's own. One that a worker repeats loses the Sec-Fetch
  // headers, by which the server tells that the reader opened an article.
  event.waitUntil(Promise.all([registration.navigationPreload.enable(), clients.claim()]));
});

addEventListener("message", (event) => event.waitUntil(sync().catch(console.debug)));
addEventListener("sync", (event) => event.waitUntil(sync()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    event.respondWith(page(event));
  } else if (request.url.startsWith(`${location.origin}${root}static/`)) {
    event.respondWith(file(request));
  }
});

// Storage may fail, which must not take the live site with it.
const nothing = () => undefined;

async function file(request) {
  return (await keptFile(request.url).catch(nothing)) ?? fetch(request);
}

async function page({ request, preloadResponse }) {
  const live = preloadResponse.then((response) => response ?? fetch(request)).catch(nothing);
  const reached = (response) => response && !isUnreachable(response);
  const early = await Promise.race([live, new Promise((end) => setTimeout(end, PATIENCE_MS))]);
  if (reached(early)) return early;
  const kept = await keptPage(request.url).catch(nothing);
  if (kept) return kept;
  const late = await live;
  if (reached(late)) return late;
  return (await missingPage().catch(nothing)) ?? late ?? Response.error();
}
