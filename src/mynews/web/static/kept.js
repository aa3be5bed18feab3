// The pages that are kept for reading offline, and the files that they need.

import { root } from "./site.js";

const CACHE = `mynews ${root}`;
const LOGIN = `${root}offline`;

export const forget = () => caches.delete(CACHE);

const match = (address) => caches.match(address, { cacheName: CACHE });

// Bring the cache up to the server's plan. `request` fetches an address.
export async function keep(plan, request) {
  const earlier = await (await match(LOGIN))?.json();
  if (earlier?.account !== plan.account) await forget();
  const cache = await caches.open(CACHE);
  const expires = Date.now() + 1000 * (plan.expires - plan.now); // by this device's clock
  await cache.put(LOGIN, Response.json({ account: plan.account, expires }));
  for (const [address, version] of Object.entries(plan.versions)) {
    if ((await cache.match(address))?.headers.get("Kept-Version") === version) continue;
    const response = await request(address, { headers: { "MyNews-Keep": "1" } });
    if (!response.ok) continue;
    const headers = [...response.headers, ["Kept-Version", version]];
    await cache.put(address, new Response(response.body, { headers }));
  }
  // Last, so that an update which is cut short leaves the earlier edition's articles.
  for (const { url } of await cache.keys()) {
    const address = url.slice(location.origin.length);
    if (address !== LOGIN && !(address in plan.versions)) await cache.delete(url);
  }
}

export const keptFile = match;

export async function keptPage(address) {
  const login = await (await match(LOGIN))?.json();
  if (!login) return;
  if (login.expires < Date.now()) return void (await forget());
  const cache = await caches.open(CACHE);
  const wanted = new URL(address);
  const key = (await cache.keys()).findLast(({ url }) => standsFor(new URL(url), wanted));
  return key && cache.match(key);
}

export const missingPage = () => match(`${root}offline/missing`);

function standsFor(kept, wanted) {
  if (wanted.pathname === root) return kept.pathname.startsWith(`${root}editions/`);
  const id = (url) => url.searchParams.get("id");
  const isMailed = wanted.pathname === `${root}mail/story` && !wanted.searchParams.has("ask");
  return kept.pathname === (isMailed ? `${root}article` : wanted.pathname) && id(kept) === id(wanted);
}
