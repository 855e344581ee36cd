// Starts the program.

import { addFile, openWindow } from "./dihedra_web.js";
import { keptFiles } from "./kept.js";
import { load } from "./load.js";
import { Page } from "./page.js";

const page = new Page();
try {
  const unreadable = (/** @type {Error} */ error) => error;
  const [kept] = await Promise.all([keptFiles().catch(unreadable), load((panic) => page.stop(panic))]);
  for (const { path, bytes, written } of kept instanceof Error ? [] : kept) addFile(path, bytes, written);
  page.connect(openWindow(page));
} catch (error) {
  page.stop(error instanceof WebAssembly.CompileError ? "this browser is too old for it" : String(error));
}
