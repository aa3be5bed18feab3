// Marks that wait to be sent, in the order in which they were made. Each names its account, so it
// can outlast a login.

import { root } from "./site.js";

function transact(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`mynews ${root}`);
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore("marks", { keyPath: "number", autoIncrement: true });
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("marks", mode, { durability: "strict" });
      const request = act(transaction.objectStore("marks"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const put = (mark) => transact("readwrite", (marks) => marks.put(mark));
export const remove = (mark) => transact("readwrite", (marks) => marks.delete(mark.number));

export async function marksOf(account) {
  const marks = await transact("readonly", (marks) => marks.getAll());
  return marks.filter((mark) => mark.account === account);
}
