// What the scripts of a page share.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function showNotice(...content) {
  const notice = Object.assign(document.createElement("p"), { className: "notice" });
  notice.append(...content);
  one("#notices").replaceChildren(notice);
}
