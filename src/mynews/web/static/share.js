// Sharing an article's own link: through the device's sheet, or else by copying it.

import { showNotice } from "./page.js";

async function share({ url, title }) {
  try {
    return await navigator.share({ url, title });
  } catch (error) {
    // The reader closed the sheet, or it is open already.
    if (["AbortError", "InvalidStateError"].includes(error.name)) return;
  }
  try {
    await navigator.clipboard.writeText(url);
    showNotice("Link copied.");
  } catch {
    // Without https there is no clipboard either.
    prompt("Copy this link:", url);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button.share");
  if (button) share(button.dataset);
});
