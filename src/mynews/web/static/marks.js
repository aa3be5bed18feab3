// Showing a mark that the server has not had yet, as the server will show it.

import { all, one } from "./page.js";

const hidden = (name, value) =>
  Object.assign(document.createElement("input"), { type: "hidden", name, value });

export function showMark({ verb, ids }) {
  // It offers the next unread story.
  const next = one("a.next[href*='edition=']");
  if (next && verb === "open" && ids.includes(new URL(next.href).searchParams.get("id"))) {
    next.remove();
  }
  for (const star of all("form.actions [id$=-star]")) {
    const { form } = star;
    if (["open", "read", "unread"].includes(verb)) {
      showRead(form, ids, verb !== "unread");
    } else if (!ids.includes(one("[name=id]", form).value)) {
      continue;
    } else if (["star", "unstar"].includes(verb)) {
      toggle(star, verb === "star", "star", "unstar");
    } else if (["like", "dislike", "unrate"].includes(verb)) {
      toggle(one("[id$=-more]", form), verb === "like", "like", "unrate");
      toggle(one("[id$=-less]", form), verb === "dislike", "dislike", "unrate");
      form.closest(".story")?.classList.toggle("disliked", verb === "dislike");
    }
  }
}

// A story is read if any of its reports is. Its form lists those, for "unread" to take back.
function showRead(form, ids, isRead) {
  const story = form.closest(".story");
  const reports = all("[name=id], [name=read]", story ?? form).map(({ value }) => value);
  const own = ids.filter((id) => reports.includes(id));
  if (!own.length) return;
  for (const input of all("[name=read]", form)) if (own.includes(input.value)) input.remove();
  if (isRead) form.prepend(...own.map((id) => hidden("read", id)));
  const read = Boolean(one("[name=read]", form));
  toggle(one("[id$=-read]", form), read, story ? "read" : "open", "unread");
  story?.classList.toggle("read", read);
}

function toggle(button, pressed, verb, opposite) {
  button.ariaPressed = pressed;
  button.value = pressed ? opposite : verb;
}
