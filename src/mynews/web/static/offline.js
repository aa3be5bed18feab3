// A page's part in offline reading: it starts the worker, and holds marks that cannot be sent yet.

import { forget } from "./kept.js";
import { showMark } from "./marks.js";
import * as outbox from "./outbox.js";
import { all, one, showNotice } from "./page.js";
import { root } from "./site.js";

const RETRY_MS = 30_000;
const VERBS = ["open", "read", "unread", "star", "unstar", "like", "dislike", "unrate"];

// Browsers have service workers only over https and on loopback.
const workers = navigator.serviceWorker;
const account = workers && document.documentElement.dataset.account;
export const isKept = "kept" in document.documentElement.dataset;

// Taken before an article's page replaces its address with one that does not count as opening it.
const asked = new URLSearchParams(location.search);

const waiting = async () => (account ? outbox.marksOf(account).catch(() => []) : []);

// A mark must not overtake those that wait, and a kept page's form token may be out of date.
export const mustHold = async () => isKept || (await waiting()).length > 0;

// Store a mark for the worker to send, and say whether that could be done.
export async function hold(verb, ids, edition, made) {
  if (!account) return false;
  const mark = { account, verb, ids, edition: Number(edition) || 0, made };
  if (!(await outbox.put(mark).catch(() => false))) return false;
  showMark(mark);
  sync();
  // Where there is Background Sync, it is sent even if the page has been closed.
  workers.ready.then((registration) => registration.sync?.register("marks")).catch(console.debug);
  return true;
}

export const canHold = (form, body) =>
  account && form.getAttribute("action") === `${root}feedback` && VERBS.includes(body.get("verb"));

export async function holdForm(form, body, made) {
  if (!canHold(form, body)) return false;
  const verb = body.get("verb");
  const ids = body.getAll(verb === "unread" && body.has("read") ? "read" : "id");
  if (!(await hold(verb, ids, body.get("edition"), made))) return false;
  showNotice("Saved on this device, and sent as soon as MyNews can be reached.");
  return true;
}

export async function sync() {
  if (location.pathname === `${root}login`) return workers && forget();
  if (account) (await workers.ready).active.postMessage("sync");
}

async function start() {
  await workers.register(`${root}worker.js`, { type: "module" }).catch(console.debug);
  addEventListener("online", sync);
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  // A server that comes back fires no event.
  setInterval(async () => (await waiting()).length && sync(), RETRY_MS);
}

addEventListener("pageshow", async ({ persisted }) => {
  (await waiting()).forEach(showMark);
  if (isKept && !persisted && one("article[data-address]") && !asked.has("peek")) {
    await hold("open", [asked.get("id")], asked.get("edition"), Date.now());
  }
  sync();
});

// At once, since the server may not be reached.
one(`form[action="${root}logout"]`)?.addEventListener("submit", () => workers && forget());

for (const link of all("[data-reload]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    location.reload();
  });
}

if (account) start();
