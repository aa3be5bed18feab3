// Everything works without this file. It submits forms without a reload, adds shortcuts, and
// reports which stories were seen.

import { canHold, hold, holdForm, isKept, mustHold, sync } from "./offline.js";
import { all, one } from "./page.js";
import { isUnreachable, PATIENCE_MS, root } from "./site.js";

// Submitting forms. The server answers with a whole page, as it does without JavaScript.
// The form's region (data-region) and all elements marked data-fresh are replaced from that page.

async function fetchPage(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

function replace(old, page) {
  const fresh = page.getElementById(old.id);
  if (!fresh) {
    // The new page lacks it. Hide it instead of removing it, so that an undo can bring it back.
    if (old === current()) move(1) || move(-1);
    old.hidden = true;
    return;
  }
  for (const { id, open } of all("details[id]", old)) {
    page.getElementById(id)?.toggleAttribute("open", open);
  }
  const focused = old.contains(document.activeElement) && document.activeElement;
  const chosen = current()?.id;
  old.replaceWith(fresh);
  document.getElementById(chosen)?.classList.add("current");
  if (focused) refocus(fresh, focused);
}

function refocus(region, old) {
  const replacement = old.id && document.getElementById(old.id);
  if (!replacement) region.tabIndex = -1;
  (replacement || region).focus({ preventScroll: true });
}

function showError(form, message) {
  const problem = Object.assign(document.createElement("p"), { textContent: message });
  problem.role = "alert";
  if (form.matches(".stack")) {
    problem.className = "problem";
    form.append(problem);
    one("#notices").replaceChildren(); // an earlier success would contradict it
  } else {
    problem.className = "notice";
    one("#notices").replaceChildren(problem);
  }
}

async function submit(form, body, regionId, made) {
  if ((await mustHold()) && (await holdForm(form, body, made))) return;
  if (isKept) return showError(form, "That cannot be done in an offline copy.");
  try {
    await send(form, body, regionId);
    sync();
  } catch {
    if (await holdForm(form, body, made)) return;
    showError(form, "MyNews cannot be reached. Check your connection, and try again.");
  }
}

async function send(form, body, regionId) {
  const { response, page } = await fetchPage(form.getAttribute("action"), {
    method: "POST",
    body,
    // A mark that is held loses nothing, even if this request does arrive.
    signal: canHold(form, body) ? AbortSignal.timeout(PATIENCE_MS) : null,
  });
  if (isUnreachable(response)) throw new Error(response.statusText);
  if (!response.ok) {
    return showError(form, one("#problem", page)?.textContent ?? `Error ${response.status}.`);
  }
  if (new URL(response.url).pathname === `${root}login`) {
    history.replaceState(null, "", response.url);
    return document.body.replaceWith(page.body);
  }
  if (one("[data-own-page]", page)) return location.assign(response.url);
  // A response with no redirect and without the form's region replaces all the main content.
  if (!response.redirected && !page.getElementById(regionId)) regionId = "main";
  const notices = one("#notices", page);
  one("form", notices)?.setAttribute("data-region-id", regionId);
  one("#notices").replaceChildren(...notices.children);
  for (const part of [document.getElementById(regionId), ...all("[data-fresh]")]) {
    if (part?.isConnected) replace(part, page);
  }
  if (article) linkToList();
  pollProgress();
  watchStories();
}

// Forms are sent one at a time, since each response has its own notice.
let queue = Promise.resolve();

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  // A second press would send it twice, but one story's buttons may be pressed in quick succession.
  if (form.ariaBusy && !submitter?.ariaPressed) return event.preventDefault();
  form.ariaBusy = "true";
  const regionId = form.dataset.regionId ?? form.closest("[data-region]")?.id;
  if (!isKept && (!regionId || form.matches("[data-leaves]"))) return;
  event.preventDefault();
  one(".problem", form)?.remove();
  const [body, made] = [new FormData(form, submitter), Date.now()];
  queue = queue
    .then(() => submit(form, body, regionId, made))
    .finally(() => (form.ariaBusy = null));
});

// Going straight to the publisher counts as opening the story.
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    const form = event.button < 2 && event.target.closest("a[data-opens]")?.closest("form");
    if (form) form.requestSubmit(one("[value=open]", form));
  });
}

// Seen stories. One counts once most of it has been on screen for a second, in a visible tab.

const SEEN_SHARE = 0.6;
const SEEN_AFTER_MS = 1000;
const REPORT_AFTER_MS = 2000;

const seen = new Set();
const unreported = new Set();
const onScreen = new Map(); // by article id, the timer that will count it as seen
const seenAddress = one("[data-seen-address]")?.dataset.seenAddress;
let reportTimer;

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRect, boundingClientRect } of entries) {
      const id = target.dataset.article;
      // A story that is taller than the window need only fill most of the window.
      const height = Math.min(boundingClientRect.height, innerHeight);
      if (intersectionRect.height <= SEEN_SHARE * height) {
        clearTimeout(onScreen.get(id));
        onScreen.delete(id);
      } else if (!onScreen.has(id) && !seen.has(id)) {
        onScreen.set(id, setTimeout(markSeen, SEEN_AFTER_MS, id));
      }
    }
  },
  // The margin leaves out what the menu covers on a phone.
  { rootMargin: "0px 0px -64px", threshold: Array.from({ length: 21 }, (_, step) => step / 20) },
);

function markSeen(id) {
  seen.add(id);
  unreported.add(id);
  reportTimer ??= setTimeout(reportSeen, REPORT_AFTER_MS);
}

async function reportSeen() {
  clearTimeout(reportTimer);
  reportTimer = null;
  const ids = [...unreported];
  if (!ids.length) return;
  unreported.clear();
  const body = new URLSearchParams(ids.map((id) => ["id", id]));
  body.set("csrf", one("[name=csrf]").value);
  // With keepalive, the request outlives the page.
  const options = { method: "POST", body, keepalive: true, redirect: "manual" };
  const made = Date.now();
  const response = !isKept && (await fetch(seenAddress, options).catch(() => null));
  if (response && response.status < 500) return;
  if (await hold("shown", ids, one("[name=edition]").value, made)) return;
  ids.forEach((id) => unreported.add(id));
}

function stopWatching() {
  observer.disconnect();
  onScreen.forEach((timer) => clearTimeout(timer));
  onScreen.clear();
}

// Called again whenever stories have been replaced, or the tab is shown or hidden.
function watchStories() {
  stopWatching();
  if (document.hidden) return reportSeen();
  for (const story of all("[data-seen-address] [data-article]")) observer.observe(story);
}

document.addEventListener("visibilitychange", watchStories);
addEventListener("pageshow", watchStories);
addEventListener("pagehide", () => {
  stopWatching();
  reportSeen();
});

// Progress, while feeds load or an import runs.

let timer;

function pollProgress() {
  clearTimeout(timer);
  const watched = one("[data-watch-address]");
  if (!watched) return;
  timer = setTimeout(async () => {
    const answer = await fetchPage(watched.dataset.watchAddress).catch(() => null);
    const fresh = answer?.page.getElementById(watched.id);
    if (fresh && !fresh.isEqualNode(watched)) replace(watched, answer.page);
    pollProgress();
  }, 1000);
}

// Keyboard shortcuts. A key clicks the control with that data-key, in the current story first.

const stories = () => all(".story").filter((story) => story.checkVisibility());
const current = () => one(".story.current");

function selectStory(story) {
  current()?.classList.remove("current");
  story.classList.add("current");
  history.replaceState({ story: story.id }, "");
  if (!story.contains(document.activeElement)) {
    one(".headline a", story).focus({ preventScroll: true });
  }
}

document.addEventListener("focusin", ({ target }) => {
  const story = target.matches(":focus-visible") && target.closest(".story");
  if (story) selectStory(story);
});

function move(step) {
  const list = stories();
  const place = list.indexOf(current());
  const story =
    place < 0 ? list.find((s) => s.getBoundingClientRect().top >= 0) : list[place + step];
  if (story) {
    selectStory(story);
    story.scrollIntoView({ block: "nearest" });
  }
  return story;
}

function press(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const ofStory = current() && one(selector, current());
  const control = ofStory || all(selector).find((found) => !found.closest(".story"));
  control?.click();
  return control;
}

let prefix = "";

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.key.length > 1) return;
  if (localStorage.getItem("keys") === "off") return;
  const key = prefix + event.key;
  prefix = key === "g" ? "g " : "";
  const step = { j: 1, k: -1 }[key];
  if ((step && move(step)) || press(key)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  // Such a link leads to the same page or its like, so that going back should pass over it.
  const link = event.target.closest("a[data-replaces]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    location.replace(link.href);
  }
  if (event.target.matches("input[readonly]")) event.target.select();
});

// The list that an article was opened in. It is saved, since read articles drop out of it.

const article = one("article[data-address]");
const idOf = (address) => new URL(address).searchParams.get("id");
const savedList = () => JSON.parse(sessionStorage.getItem(`${root}list`)) ?? { links: [] };
const saveList = (list) => sessionStorage.setItem(`${root}list`, JSON.stringify(list));

function linkToList() {
  const list = savedList();
  const place = list.links.findIndex(({ href }) => idOf(href) === idOf(location));
  const [back, card] = [one("[data-back]"), one("#next-in-list")];
  if (back && list.address) back.href = `${list.address}#place`;
  if (place < 0) return;
  saveList({ ...list, place });
  const next = list.links[place + 1];
  if (!card || !next) return;
  Object.assign(card, { href: next.href, hidden: false });
  card.dataset.key = "j";
  one(".title", card).textContent = next.text;
}

const listLinks = () => all(":is(.compact, .timeline) .headline a");
const listAddress = location.pathname + location.search;

// Save this page's list, and return the one that it replaces.
function rememberList() {
  const earlier = savedList();
  saveList({ address: listAddress, links: listLinks().map(({ href, text }) => ({ href, text })) });
  return earlier;
}

function resumeList(earlier, wasCached) {
  const [navigation] = performance.getEntriesByType("navigation");
  const wentBack = wasCached || navigation?.type === "back_forward";
  if ((wentBack || location.hash === "#place") && earlier.address === listAddress) {
    returnToPlace(earlier, listLinks());
  }
}

// Select the article that was open or, if it has left the list, the nearest that has not.
function returnToPlace({ links: earlier, place }, links) {
  if (place === undefined) return;
  const present = new Map(links.map((link) => [link.href, link.closest(".story")]));
  const nearest = [...earlier.slice(place), ...earlier.slice(0, place).reverse()];
  const story = present.get(nearest.find(({ href }) => present.has(href))?.href);
  if (!story) return;
  selectStory(story);
  story.scrollIntoView({ block: "center" });
}

// Single-key shortcuts interfere with dictation, so they can be turned off.
const keys = one("#use-keys");
if (keys) {
  keys.checked = localStorage.getItem("keys") !== "off";
  keys.addEventListener("change", () => localStorage.setItem("keys", keys.checked ? "on" : "off"));
}

// Setting the page up.

// This address does not count as opening the article, so a reload cannot undo "mark as unread".
if (article) history.replaceState(history.state, "", article.dataset.address + location.hash);

for (const zone of all("[data-own-zone]")) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

// At once, since a reader may go on before the page's pictures have loaded.
const earlierList = article ? null : rememberList();
if (article) linkToList();

addEventListener("pageshow", (event) => {
  for (const form of all("form[aria-busy]")) form.ariaBusy = null;
  const story = document.getElementById(history.state?.story) ?? one(".story:target");
  if (story) selectStory(story);
  if (article) linkToList();
  else resumeList(event.persisted ? rememberList() : earlierList, event.persisted);
});

// A picture that fails to load leaves no hole.
const dropPicture = (element) => element.matches(".picture") && element.remove();
document.addEventListener("error", ({ target }) => dropPicture(target), true);
all(".picture")
  .filter((picture) => picture.currentSrc && picture.complete && !picture.naturalWidth)
  .forEach(dropPicture);

const folder = one(".folders [aria-current]");
if (folder) one(".folders").scrollTop = folder.offsetTop - innerHeight / 2;

pollProgress();
one("[data-send-now]")?.requestSubmit();
