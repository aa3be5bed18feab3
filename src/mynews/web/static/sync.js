// Sending the marks that wait, and then updating the kept pages. It runs in the service worker.

import { forget, keep } from "./kept.js";
import * as outbox from "./outbox.js";
import { root } from "./site.js";

const TIMEOUT_MS = 30_000;
const MALFORMED = 422;

async function request(address, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(address, { ...options, redirect: "manual", signal });
  if (response.type !== "opaqueredirect") return response;
  await forget();
  throw new Error("The login has ended.");
}

async function fetchPlan() {
  const asked = Date.now() / 1000;
  const response = await request(`${root}offline`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const plan = await response.json();
  // The least by which this device's clock must be wrong.
  const skew = plan.now - Math.min(Math.max(plan.now, asked), Date.now() / 1000);
  return { ...plan, skew };
}

async function send(mark, { csrf, skew }) {
  // The server knows a retry by its time, so that is stored before the first attempt.
  mark.at ??= mark.made / 1000 + skew;
  await outbox.put(mark);
  const { account, verb, edition, at } = mark;
  const body = new URLSearchParams({ csrf, account, verb, edition, at });
  for (const id of mark.ids) body.append("id", id);
  const { ok, status } = await request(`${root}offline/marks`, { method: "POST", body });
  // One that can never be accepted must not hold up the rest.
  if (!ok && status !== MALFORMED) throw new Error(`The server answered ${status}.`);
  await outbox.put({ ...mark, sent: true });
}

async function syncAlone() {
  const plan = await fetchPlan();
  const marks = await outbox.marksOf(plan.account);
  for (const mark of marks) if (!mark.sent) await send(mark, plan);
  await keep(marks.length ? await fetchPlan() : plan, request);
  // Only now do the kept pages show these marks by themselves.
  for (const mark of marks) await outbox.remove(mark);
}

export const sync = () => navigator.locks.request(`mynews ${root}`, syncAlone);
