// The page's side of the program: files, the clipboard, the address and a phone's keyboard.
// crates/window/src/app/browser/page.rs says what the program asks of it.

import { addFile } from "./dihedra_web.js";
import { keep } from "./kept.js";
import { canSuspend, element } from "./load.js";

/** A file is held in memory beside its cells. */
const LARGEST_FILE = 512e6;
/** In the tab's own storage, which a reload keeps. */
const LAST_DRAWING = "dihedra last drawing";
/** A phone reports Backspace only if there is something to delete. */
const PADDING = " ";

export class Page {
  canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
  site = location.href.split("#")[0];
  link = location.hash.slice(1);
  canSuspend = canSuspend;
  reducesMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
  isTouched = matchMedia("(pointer: coarse)").matches;
  isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

  #keyboard = /** @type {HTMLInputElement} */ (element("#keyboard"));
  #picker = /** @type {HTMLInputElement} */ (element("#picker"));
  /** @type {import("./dihedra_web.js").Inbox | undefined} */
  #inbox;
  /** @type {string[]} */
  #browserKeys = [];
  /** @type {ArrayLike<number>} */
  #field = [];
  #pastesInPlace = false;
  #hasStopped = false;
  /** @type {string | undefined} */
  #drawing;
  #isDrawingChanging = false;
  #unfinishedWrites = 0;

  get lastDrawing() {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    try {
      return visit?.type === "navigate" ? undefined : sessionStorage.getItem(LAST_DRAWING) ?? undefined;
    } catch {
      return undefined; // The user has turned storage off, and is told so at their first stroke.
    }
  }

  /** @param {import("./dihedra_web.js").Inbox} inbox */
  connect(inbox) {
    this.#inbox = inbox;
    addEventListener("hashchange", () => location.hash && inbox.openLink(location.hash));
    addEventListener("keydown", (event) => this.#leaveToBrowser(event), { capture: true });
    // Leaving now would lose the last stroke, so the browser asks first.
    addEventListener("beforeunload", (event) => (this.#isDrawingChanging || this.#unfinishedWrites) && event.preventDefault());
    addEventListener("pagehide", () => sessionStorage.setItem(LAST_DRAWING, this.#drawing ?? ""));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#take(event, event.dataTransfer, false));
    addEventListener("paste", (event) => this.#take(event, event.clipboardData, this.#pastesInPlace));
    this.#picker.addEventListener("change", () => {
      this.#open([...(this.#picker.files ?? [])]);
      this.#picker.value = "";
    });
    this.#listenToKeyboard(inbox);
  }

  /**
   * The canvas would cancel these keys. Ctrl+V is among them, because only a paste event brings files, and asks the
   * user nothing.
   * @param {KeyboardEvent} event
   */
  #leaveToBrowser(event) {
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const name = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
    this.#pastesInPlace = name === "Ctrl+Shift+V";
    const always = ["Ctrl+V", "Ctrl+Shift+V", "Ctrl+Shift+R", "Ctrl+Shift+I", "Ctrl++", "Ctrl+=", "Ctrl+-", "Ctrl+0", "F12"];
    if ([...always, ...this.#browserKeys].includes(name)) event.stopPropagation();
  }

  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   * @param {boolean} isInPlace
   */
  #take(event, data, isInPlace) {
    if (!data || event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    if (data.files.length) this.#open([...data.files]);
    else this.#inbox?.paste(data.getData("text/plain"), isInPlace);
  }

  /** @param {File[]} files */
  async #open(files) {
    const large = files.find((file) => file.size > LARGEST_FILE);
    if (large) return this.#inbox?.fail(`${large.name}: a page opens at most 512 MB; use the native program`);
    this.#inbox?.forgetFiles();
    for (const file of files) {
      try {
        addFile(file.name, new Uint8Array(await file.arrayBuffer()), file.lastModified);
      } catch {
        return this.#inbox?.fail(`${file.name}: the browser cannot read it; if it is a folder, open a file in it`);
      }
    }
    this.#inbox?.openFiles(files.map((file) => file.name));
    this.canvas.focus();
  }

  /**
   * A phone shows its keyboard only for a real field, so a hidden one passes the letters on.
   * @param {import("./dihedra_web.js").Inbox} inbox
   */
  #listenToKeyboard(inbox) {
    let sent = [PADDING];
    const offer = (/** @type {Touch} */ { clientX: x, clientY }) => {
      const [left, top, right, bottom] = Array.from(this.#field);
      const y = clientY - this.canvas.getBoundingClientRect().top;
      if (!(left - 8 <= x && x <= right + 8 && top - 8 <= y && y <= bottom + 8)) return;
      this.#keyboard.value = (sent = [PADDING])[0];
      this.#keyboard.focus({ preventScroll: true });
    };
    this.canvas.addEventListener("touchend", ({ changedTouches: [touch] }) => {
      offer(touch);
      // The tap may only now be giving a field the focus.
      setTimeout(offer, 200, touch);
    });
    // Keyboards rewrite the word that is being typed, so the whole text is compared with what was sent.
    this.#keyboard.addEventListener("input", () => {
      const now = [...this.#keyboard.value];
      let same = 0;
      while (same < sent.length && sent[same] === now[same]) same++;
      sent.slice(same).forEach(() => inbox.pressKey("Backspace"));
      if (same < now.length) inbox.typeText(now.slice(same).join(""));
      sent = now.length ? now : [(this.#keyboard.value = PADDING)];
    });
    this.#keyboard.addEventListener("keydown", ({ key }) => key === "Enter" && inbox.pressKey(key));
  }

  /**
   * For a browser that keeps its clipboard from the page.
   * @param {string} request
   * @param {string} text
   * @returns {Promise<string>}
   */
  #byHand(request, text) {
    const dialog = /** @type {HTMLDialogElement} */ (element("#by-hand"));
    const field = /** @type {HTMLTextAreaElement} */ (element("#by-hand textarea"));
    element("#by-hand span").textContent = request;
    field.value = text;
    dialog.showModal();
    field.select();
    return new Promise((done) => dialog.addEventListener("close", () => done(field.value), { once: true }));
  }

  /**
   * @param {string} path
   * @param {Uint8Array | undefined} bytes
   */
  async keep(path, bytes) {
    this.#unfinishedWrites++;
    try {
      await keep(path, bytes);
    } catch (error) {
      this.#inbox?.fail(`the browser does not let this page keep your work, so save it before you leave (${error})`);
    }
    this.#unfinishedWrites--;
  }

  /**
   * @param {string | undefined} path
   * @param {boolean} isChanging
   */
  noteDrawing(path, isChanging) {
    this.#drawing = path;
    this.#isDrawingChanging = isChanging;
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  }

  pick() {
    this.#picker.click();
  }

  /** @param {string} text */
  async copy(text) {
    if (text.startsWith(`${this.site}#`)) history.replaceState(null, "", text);
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      this.#byHand("Copy this:", text);
    }
  }

  /** @param {boolean} isInPlace */
  async paste(isInPlace) {
    const text = await (async () => navigator.clipboard.readText())().catch(() => this.#byHand("Paste here:", ""));
    this.#inbox?.paste(text, isInPlace);
  }

  /** @param {string[]} keys */
  leaveKeys(keys) {
    this.#browserKeys = keys;
  }

  /**
   * @param {string} notice
   * @param {Float32Array} field
   * @param {boolean} hasCells
   */
  noteFrame(notice, field, hasCells) {
    this.#field = field;
    if (!field.length && document.activeElement === this.#keyboard) this.canvas.focus();
    if (element("#notice").textContent !== notice) element("#notice").textContent = notice;
    if ((hasCells || notice) && !this.#hasStopped && !element("#cover").hidden) {
      element("#cover").hidden = true;
      this.canvas.focus();
      performance.mark("first frame");
    }
  }

  /** @param {string} title */
  setTitle(title) {
    document.title = title;
  }

  noteNoGpu() {
    const cause = !isSecureContext ? "WebGPU needs an https address"
      : "gpu" in navigator && !canSuspend ? "This browser is too old to let Dihedra use its WebGPU"
      : "This browser has no WebGPU";
    element("#no-gpu span").textContent = `${cause}, so the CPU runs the cells: small grids, and HashLife on the plane.`;
    element("#no-gpu").hidden = false;
    element("#no-gpu button").onclick = () => {
      element("#no-gpu").hidden = true;
      this.canvas.focus();
    };
  }

  /** @param {string} why */
  stop(why) {
    if (this.#hasStopped) return;
    this.#hasStopped = true;
    this.#isDrawingChanging = false;
    element("#cover p").textContent = `Dihedra has stopped: ${why}. A reload brings back any unsaved drawing.`;
    element("#cover").hidden = false;
  }
}
