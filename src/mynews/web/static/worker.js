// The service worker. A page always comes from the server, unless that cannot be reached.

import { keptFile, keptPage, missingPage } from "./kept.js";
import { isUnreachable, PATIENCE_MS, root } from "./site.js";
import { sync } from "./sync.js";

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

const reached = (response) => response && !isUnreachable(response);

async function page({ request, preloadResponse }) {
  const live = preloadResponse.then((response) => response ?? fetch(request)).catch(nothing);
  const response = await unlessStalled(live);
  if (reached(response)) return response;
  const kept = await keptPage(request.url).catch(nothing);
  return kept ?? (await missingPage().catch(nothing)) ?? (await live) ?? Response.error();
}

// A slow page is waited for as long as the server answers something quick.
async function unlessStalled(live) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, "late"));
  if ((await Promise.race([live, late])) !== "late") return live;
  const probe = fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(nothing);
  return Promise.race([live, probe.then((answer) => reached(answer) && unlessStalled(live))]);
}
