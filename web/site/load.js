// Loads the whole program's WebAssembly.

import init, { beginStrands } from "./dihedra_web.js";

/** Whether the browser can suspend WebAssembly while it waits for the GPU. */
export const canSuspend = "Suspending" in WebAssembly;

/** @param {(message: string) => void} onPanic */
export async function load(onPanic) {
  if (!canSuspend) {
    // The CPU's engines never wait, so these only have to let the module load.
    Object.assign(WebAssembly, {
      Suspending: function (/** @type {Function} */ call) { return call; },
      promising: (/** @type {Function} */ call) => async (/** @type {unknown[]} */ ...values) => call(...values),
    });
  }
  await init();
  await beginStrands(canSuspend, onPanic);
}

/** @param {string} selector */
export function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}
