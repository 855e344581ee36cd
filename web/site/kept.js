// The files that outlast the page: the settings, and each drawing until it is saved.

/** @typedef {{ path: string, bytes: Uint8Array, written: number }} KeptFile */

const STORE = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((succeed, fail) => {
    request.onsuccess = () => succeed(request.result);
    request.onerror = () => fail(request.error);
  });
}

const database = (async () => {
  const request = indexedDB.open("dihedra", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "path" });
  return answer(request);
})();

/** @returns {Promise<KeptFile[]>} */
export async function keptFiles() {
  return answer((await database).transaction(STORE).objectStore(STORE).getAll());
}

/**
 * Stores a file, or with no bytes removes it.
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 */
export async function keep(path, bytes) {
  const change = (await database).transaction(STORE, "readwrite");
  if (bytes) change.objectStore(STORE).put({ path, bytes, written: Date.now() });
  else change.objectStore(STORE).delete(path);
  // Otherwise a reload that comes at once could abort it.
  change.commit();
  await new Promise((succeed, fail) => {
    change.oncomplete = succeed;
    change.onabort = () => fail(change.error);
  });
}
