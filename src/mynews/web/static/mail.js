// Counts a story that was opened from a mail as read, once a person seems to be reading it.
// A scanner may run this script too, but it seldom stays, touches the page and hides its driver.

const STAY_MS = 2000;
const INPUTS = ["pointerdown", "pointermove", "touchstart", "wheel", "keydown"];

const stayed = new Promise((resolve) => setTimeout(resolve, STAY_MS));
const touched = new Promise((resolve) => {
  for (const type of INPUTS) {
    addEventListener(type, (event) => event.isTrusted && resolve(), { passive: true });
  }
});

if (!navigator.webdriver) {
  await Promise.all([stayed, touched]);
  navigator.sendBeacon(location.href, new URLSearchParams({ verb: "read" }));
}
