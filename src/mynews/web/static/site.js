// The path of the front page, with a final slash. It is also in the name of whatever the
// browser stores, since two installs may share an origin.
export const root = new URL("../..", import.meta.url).pathname;

// On a train a request may neither succeed nor fail.
export const PATIENCE_MS = 4000;

// Whether a proxy has answered that it cannot reach MyNews.
export const isUnreachable = (response) => [502, 504].includes(response.status);
