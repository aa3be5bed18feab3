// The path of the front page, with a final slash. It is also in the name of whatever the
// browser stores, since two installs may share an origin.
export const root = new URL("../..", import.meta.url).pathname;
