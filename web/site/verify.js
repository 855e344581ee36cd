// `dihedra verify`, on the browser's adapter.

import { verify } from "./dihedra_web.js";
import { canSuspend, element, load } from "./load.js";

let count = 0;
let wrong = 0;

/**
 * @param {string} text
 * @param {boolean} isRight
 */
function conclude(text, isRight) {
  element("#verdict").textContent = text;
  element("#verdict").dataset.ok = String(isRight);
}

/**
 * @param {string} name
 * @param {string | undefined} difference
 */
function report(name, difference) {
  count++;
  wrong += difference ? 1 : 0;
  const item = element("#checks").appendChild(document.createElement("li"));
  item.textContent = difference ? `WRONG ${name}: ${difference}` : name;
  item.className = difference ? "wrong" : "";
}

try {
  if (!("gpu" in navigator && canSuspend)) throw new Error("this browser does not let Dihedra use WebGPU");
  await load((panic) => conclude(panic, false));
  const adapter = await verify(decodeURIComponent(location.hash.slice(1)), report);
  if (!count) throw new Error("no check has the address's fragment in its name");
  conclude(wrong ? `${wrong} of ${count} checks failed on ${adapter}.` : `All ${count} checks equal the reference on ${adapter}.`, !wrong);
} catch (error) {
  conclude(String(error), false);
}
