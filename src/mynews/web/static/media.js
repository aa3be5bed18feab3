// An article's players. Without this file, recordings start afresh and embedded players are links.

import { root } from "./site.js";

const article = document.querySelector("article[data-frames]");

// Embedded players. One is a link until it is clicked, and then a frame that cannot leave its box.

const SANDBOX = "allow-scripts allow-same-origin allow-presentation";
const YOUTUBE = "https://www.youtube-nocookie.com";

article.addEventListener("click", (event) => {
  const link = event.target.closest("a.embedded-player");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isAllowed = article.dataset.frames.split(" ").includes(link.origin);
  const isMixed = location.protocol === "https:" && link.protocol !== "https:";
  // A frame from our own origin could lift its sandbox.
  if (!isAllowed || isMixed || link.origin === location.origin) return;
  event.preventDefault();
  const frame = Object.assign(document.createElement("iframe"), {
    sandbox: SANDBOX,
    allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
    // YouTube refuses to play for a site that does not name itself.
    referrerPolicy: link.origin === YOUTUBE ? "strict-origin" : "no-referrer",
    title: `Embedded from ${link.host}`,
    src: link.href,
  });
  link.replaceWith(frame);
  frame.focus();
});

// The place in each recording, for each reader of this browser.

const PLACES = `mynews ${root} places`;
const MOST_PLACES = 200;
const NEAR_END = 0.98;

// Hashed, since the address of a paid podcast holds its subscriber's token.
function keyOf(recording) {
  let hash = 0xcbf29ce484222325n; // FNV-1a
  for (const byte of new TextEncoder().encode(`${article.dataset.reader} ${recording.src}`)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}

const places = () => new Map(JSON.parse(localStorage.getItem(PLACES)));

function savePlace(recording) {
  if (!recording.played.length) return;
  const [saved, key] = [places(), keyOf(recording)];
  saved.delete(key);
  if (recording.currentTime < NEAR_END * recording.duration) saved.set(key, recording.currentTime);
  localStorage.setItem(PLACES, JSON.stringify([...saved].slice(-MOST_PLACES)));
}

function returnToPlace(recording) {
  const place = places().get(keyOf(recording));
  if (place && !recording.currentTime) recording.currentTime = place;
}

// These events do not bubble, and the text may be replaced, so they are caught on the way down.
article.addEventListener("timeupdate", ({ target }) => savePlace(target), true);
article.addEventListener("loadedmetadata", ({ target }) => returnToPlace(target), true);
article.querySelectorAll("audio, video").forEach(returnToPlace);
