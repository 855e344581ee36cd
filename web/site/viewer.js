// <dihedra-viewer>: a pattern that plays in any page. docs/browser.md has its attributes.

/** @typedef {import("./dihedra_viewer.js").Player} Player */
/** @typedef {import("./dihedra_viewer.js").Device} Device */

/** The fields of a link that an element may have as attributes. */
const FIELDS = ["rule", "edges", "size", "soup", "density", "symmetry", "pattern", "from", "at", "speed", "step", "theme", "look"];
const ICONS = {
  "Start again": "M6 5v14M19 5l-10 7 10 7z",
  Play: "M7 4l13 8-13 8z",
  Pause: "M8 5v14M16 5v14",
  Step: "M18 5v14M5 5l10 7-10 7z",
  "Zoom out": "M5 12h14",
  "Zoom in": "M5 12h14M12 5v14",
  Fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  "Open in Dihedra": "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
};
// A sheet that is made in a script is allowed where a page forbids inline styles.
const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host { display: grid; grid-template-rows: minmax(0, 1fr) auto; width: 100%; aspect-ratio: 3 / 2; min-height: 0; max-height: 80vh;
    overflow: hidden; border-radius: 10px; background: #0b0e14; color: #d8deea; font: 12px/1.3 system-ui, sans-serif; }
  :host([hidden]) { display: none; }
  .stage { position: relative; }
  canvas, p { position: absolute; inset: 0; box-sizing: border-box; width: 100%; height: 100%; margin: 0; }
  canvas { cursor: grab; touch-action: pan-y; }
  p { padding: 1em; overflow: auto; background: #0b0e14; color: #ff9c6e; font-size: 14px; }
  p:empty { display: none; }
  .bar { display: flex; flex-wrap: wrap; align-items: center; container-type: inline-size; background: #161a22; }
  .stage:has(p:not(:empty)) + .bar button { display: none; }
  button, a { display: grid; flex: none; place-content: center; width: 34px; height: 36px; padding: 0; border: 0;
    background: none; color: inherit; cursor: pointer; }
  a:not([href]) { display: none; }
  button:hover, a:hover { background: #2a303e; }
  svg { width: 17px; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
  output { flex: 1; min-width: 0; max-height: 2.6em; padding: 0 0.5em; overflow: hidden; font-variant-numeric: tabular-nums; }
  @container (width < 440px) {
    output { flex-basis: 100%; order: -1; padding-top: 0.3em; }
    button, a { flex: 1; width: auto; }
  }
`);
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Promise<typeof import("./dihedra_viewer.js")> | undefined} */
let library;
/** @type {Promise<Device> | undefined} */
let sharedDevice;

/** Nothing is downloaded until a viewer comes into view. All share one device, until that is lost. */
async function load() {
  const { Device, Player } = await (library ??= import("./dihedra_viewer.js").then((module) => module.default().then(() => module)));
  const opening = (sharedDevice ??= Device.open());
  if ((await opening).isLost && sharedDevice === opening) sharedDevice = Device.open();
  return { device: await sharedDevice, Player };
}

/**
 * @param {HTMLElement} control
 * @param {keyof typeof ICONS} name
 */
function label(control, name) {
  const [icon, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  icon.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[name]);
  icon.append(path);
  control.replaceChildren(icon);
  control.title = control.ariaLabel = name;
  return control;
}

/**
 * Forums and blogs turn a line's end into a <br>, or the line into a paragraph.
 * @param {Node} node
 * @returns {string}
 */
function textOf(node) {
  if (node instanceof Text) return node.data;
  return [...node.childNodes].map(textOf).join("") + (["BR", "P", "DIV", "PRE"].includes(node.nodeName) ? "\n" : "");
}

class Viewer extends HTMLElement {
  #stage = Object.assign(document.createElement("div"), { className: "stage" });
  #problem = Object.assign(document.createElement("p"), { role: "alert" });
  #figures = Object.assign(document.createElement("output"), { ariaLive: "off" });
  #opener = Object.assign(document.createElement("a"), { target: "_blank", rel: "noopener" });
  #playButton = this.#button("Play", () => this.#setPlaying(!this.#isPlaying));
  #visibility = new IntersectionObserver((changes) => {
    this.#isInView = changes[changes.length - 1].isIntersecting;
    this.#run();
  });
  /** @type {{ player: Player, device: Device } | undefined} */
  #opened;
  /** A player takes no call while it makes a frame, so these wait for the next. @type {((player: Player) => void)[]} */
  #actions = [];
  /** @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  /** The link and the generation to go on from, if the device is lost. @type {[string | undefined, bigint] | undefined} */
  #reached;
  #isPlaying = false;
  #isInView = false;
  #isRunning = false;
  #needsFrame = true;
  #startsAgain = false;

  constructor() {
    super();
    const bar = Object.assign(document.createElement("div"), { className: "bar" });
    const zoom = (/** @type {number} */ factor) => () => this.#zoom(factor, this.#stage.clientWidth / 2, this.#stage.clientHeight / 2);
    bar.append(
      this.#button("Start again", () => {
        this.#startsAgain = true;
        this.#act(() => {});
      }),
      this.#playButton,
      this.#button("Step", () => {
        this.#setPlaying(false);
        this.#act((player) => player.step());
      }),
      this.#figures,
      this.#button("Zoom out", zoom(1 / 2)),
      this.#button("Zoom in", zoom(2)),
      this.#button("Fit", () => this.#act((player) => player.fit())),
      label(this.#opener, "Open in Dihedra"),
    );
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [STYLE];
    root.append(this.#stage, bar);
    this.#stage.append(this.#problem);
    this.#followPointers();
    new ResizeObserver(() => this.#act(() => {})).observe(this.#stage);
  }

  connectedCallback() {
    this.#setPlaying(this.hasAttribute("autoplay") && !REDUCED_MOTION.matches);
    this.#visibility.observe(this);
  }

  disconnectedCallback() {
    this.#visibility.unobserve(this);
    this.#isInView = false;
    this.#run();
  }

  /**
   * @param {keyof typeof ICONS} name
   * @param {() => void} onclick
   */
  #button(name, onclick) {
    return label(Object.assign(document.createElement("button"), { type: "button", onclick }), name);
  }

  /** @param {(player: Player) => void} action */
  #act(action) {
    this.#actions.push(action);
    this.#needsFrame = true;
    this.#run();
  }

  /** @param {boolean} plays */
  #setPlaying(plays) {
    this.#isPlaying = plays;
    label(this.#playButton, plays ? "Pause" : "Play");
    this.#act((player) => player.setPlaying(plays));
  }

  /**
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  #zoom(factor, x, y) {
    this.#act((player) => player.zoom(factor, x * devicePixelRatio, y * devicePixelRatio));
  }

  /** A drag pans and a pinch zooms. The wheel scrolls the page, unless Ctrl is held. */
  #followPointers() {
    const stage = this.#stage;
    stage.onpointerdown = ({ pointerId, offsetX: x, offsetY: y }) => {
      stage.setPointerCapture(pointerId);
      this.#pointers.set(pointerId, { x, y });
    };
    stage.onlostpointercapture = ({ pointerId }) => this.#pointers.delete(pointerId);
    stage.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
      const before = this.#pointers.get(pointerId);
      if (!before) return;
      const other = [...this.#pointers.values()].find((place) => place !== before);
      this.#pointers.set(pointerId, { x, y });
      const pixels = (/** @type {number} */ from, /** @type {number} */ to) => Math.round(((from - to) * devicePixelRatio) / this.#pointers.size);
      const [right, down] = [pixels(before.x, x), pixels(before.y, y)];
      this.#act((player) => player.pan(right, down));
      if (!other) return;
      const [was, is] = [before, { x, y }].map((place) => Math.max(1, Math.hypot(place.x - other.x, place.y - other.y)));
      this.#zoom(is / was, (x + other.x) / 2, (y + other.y) / 2);
    };
    stage.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(2 ** (-event.deltaY / 200), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  /** The link's fragment, and the pattern's file if the element has one. @returns {Promise<[string, Uint8Array | undefined]>} */
  async #source() {
    const [link, address] = [this.getAttribute("link"), this.getAttribute("src")];
    const given = FIELDS.filter((name) => this.hasAttribute(name));
    const linked = (link ?? "v=1").replace(/^.*#/s, "").split("&").filter((field) => !given.includes(field.split("=")[0]));
    const fragment = [...given.map((name) => `${name}=${encodeURIComponent(this.getAttribute(name) ?? "")}`), ...linked].join("&");
    if (link !== null) {
      this.#opener.href = new URL(`./#${fragment}`, import.meta.url).href;
      return [fragment, undefined];
    }
    if (address !== null) {
      const answer = await fetch(address);
      if (!answer.ok) throw new Error(`${address}: the server answers ${answer.status}`);
      return [fragment, new Uint8Array(await answer.arrayBuffer())];
    }
    // Authors indent.
    const text = textOf(this).replace(/^[ \t\u00a0]+/gm, "").trim();
    return [fragment, text ? new TextEncoder().encode(text) : undefined];
  }

  async #open() {
    const { device, Player } = await load();
    const [link, generation] = this.#reached ?? [undefined, 0n];
    const [fragment, file] = link ? [link, undefined] : await this.#source();
    const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: "The pattern's cells" });
    /** @type {Player} */
    const player = await Player.open(device, canvas, fragment, file);
    player.goTo(generation);
    player.setPlaying(this.#isPlaying);
    this.#stage.replaceChildren(canvas, this.#problem);
    if (player.link) this.#opener.href = new URL(`./${player.link}`, import.meta.url).href;
    return { player, device };
  }

  #close() {
    this.#opened?.player.free();
    this.#opened = undefined;
    this.#needsFrame = true;
  }

  async #frame() {
    if (this.#startsAgain) {
      this.#startsAgain = false;
      this.#reached &&= [this.#reached[0], 0n];
      this.#close();
    }
    const { player, device } = (this.#opened ??= await this.#open());
    const link = this.#reached?.[0] ?? player.link;
    this.#actions.splice(0).forEach((action) => action(player));
    this.#needsFrame = false;
    const [width, height] = [this.#stage.clientWidth, this.#stage.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (await player.frame(width, height, devicePixelRatio, !REDUCED_MOTION.matches)) this.#needsFrame = true;
    const { generation, population } = player;
    this.#reached = [link, generation];
    const engine = device.hasGpu ? "" : " · no WebGPU";
    this.#figures.value = `gen ${generation.toLocaleString()} · ${population.toLocaleString()} alive${engine}`;
  }

  /** Makes frames for as long as the viewer is in view and has something new to show. */
  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#isInView && this.#needsFrame && !this.#problem.textContent) {
      await new Promise(requestAnimationFrame);
      try {
        await this.#frame();
      } catch (error) {
        if (!this.#opened?.device.isLost) this.#problem.textContent = error instanceof Error ? error.message : String(error);
        this.#close();
      }
    }
    if (!this.isConnected) this.#close();
    this.#isRunning = false;
  }
}

if (!customElements.get("dihedra-viewer")) customElements.define("dihedra-viewer", Viewer);
