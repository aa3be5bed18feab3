// The browser's half of publisher_site.py. It calls MyNews itself, with a token for its own user.

const list = document.querySelector("#list");
const { api, article } = list.dataset;

async function renewToken() {
  const answer = await fetch("/token", { method: "POST" });
  if (!answer.ok) throw new Error("The site gave no token.");
  sessionStorage.mynews = await answer.text();
}

// `pathFor` makes the path from the user, who changes when a login ends the visitor's token.
async function mynews(pathFor, body, isRetry = false) {
  if (isRetry || !sessionStorage.mynews) await renewToken();
  const { token, user } = JSON.parse(sessionStorage.mynews);
  const answer = await fetch(`${api}/api/v1${pathFor(encodeURIComponent(user))}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
    keepalive: true, // so that an event outlives its page
  });
  if (answer.status === 401 && !isRetry) return mynews(pathFor, body, true);
  if (!answer.ok) throw new Error((await answer.json()).detail);
  return answer.json();
}

const report = (events) => mynews(() => "/events", events);

function show({ request_id, items }, placement) {
  const places = new Map();
  // A card is an impression once half of it has been on the screen.
  const observer = new IntersectionObserver(
    (entries) => {
      const seen = entries.filter((entry) => entry.intersectionRatio >= 0.5);
      seen.forEach(({ target }) => observer.unobserve(target));
      if (seen.length) report(seen.map(({ target }) => ({ ...places.get(target), type: "shown" })));
    },
    { threshold: 0.5 },
  );
  items.forEach((item, position) => {
    const place = { request_id, position, placement };
    const card = list.appendChild(document.createElement("article"));
    const link = card.appendChild(document.createElement("h2")).appendChild(document.createElement("a"));
    link.textContent = item.title;
    // After the #, the place reaches no server, and is dropped before the link can be shared.
    link.href = `/article?${new URLSearchParams({ id: item.id })}#${new URLSearchParams(place)}`;
    card.appendChild(document.createElement("p")).textContent = item.reason;
    places.set(card, { article: item.id, ...place });
    observer.observe(card);
  });
}

// Reports the time for which the page has been visible, whenever it is hidden or left.
function reportDwell(read) {
  let dwell = 0;
  let since = document.hidden ? null : performance.now();
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && since !== null) {
      dwell += (performance.now() - since) / 1000;
      report([{ ...read, dwell }]);
    }
    since = document.hidden ? null : performance.now();
  });
}

if (article) {
  const read = { ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), article };
  history.replaceState(null, "", location.pathname + location.search);
  reportDwell(read);
  await report([read]);
  const path = (user) => `/articles/${encodeURIComponent(article)}/related?n=3&user=${user}`;
  show(await mynews(path), "read-next");
} else {
  show(await mynews((user) => `/users/${user}/recommendations?n=12`), "home");
}
