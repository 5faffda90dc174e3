// <slopewise-figure>: a live figure in any page. It wraps an iframe, so the host's page and the app can't
// disturb each other, and it is a classic script, so that it loads across origins without CORS headers.
//
// `frame.js` is the other end of the messages.

/** The attributes that go into the frame's address. */
const SETTINGS = ["lesson", "example", "job", "target", "inputs", "theme", "show", "reading"];
const FIRST_HEIGHT = 560;

const app = new URL("./", /** @type {HTMLScriptElement} */ (document.currentScript).src);

class SlopewiseFigure extends HTMLElement {
  static observedAttributes = [...SETTINGS, "view", "src", "label"];

  #frame = document.createElement("iframe");
  #listener = (/** @type {MessageEvent} */ event) => this.#receive(event);
  #ready = false;
  /** @type {string | Blob | undefined} */
  #data;
  #deliveries = 0;
  /** @type {object | undefined} The latest findings, as in the `result` event. */
  result;

  constructor() {
    super();
    this.#frame.loading = "lazy";
    // Styles set from a script pass a host's strict policy, where a style element or attribute would not.
    Object.assign(this.#frame.style, {
      display: "block",
      width: "100%",
      height: `${FIRST_HEIGHT}px`,
      border: "0",
    });
    const display = new CSSStyleSheet();
    display.replaceSync(":host(:not([hidden])) { display: block }");
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [display];
    // The host may have set `data` before this script ran.
    const early = Object.getOwnPropertyDescriptor(this, "data");
    if (early && Reflect.deleteProperty(this, "data")) this.#data = early.value;
  }

  /** The table to show: the text of a file, or the file. It takes the place of `src`. */
  get data() {
    return this.#data;
  }

  set data(data) {
    this.#data = data;
    this.#deliver();
  }

  connectedCallback() {
    addEventListener("message", this.#listener);
    this.#point();
    this.shadowRoot?.append(this.#frame);
  }

  disconnectedCallback() {
    removeEventListener("message", this.#listener);
    this.#frame.remove();
    this.#ready = false;
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (!this.#frame.isConnected) return;
    if (name === "src") this.#deliver();
    else this.#point();
  }

  #point() {
    const url = new URL(app);
    url.searchParams.set("embed", "");
    for (const name of SETTINGS) {
      const value = this.getAttribute(name);
      if (value !== null) url.searchParams.set(name, value);
    }
    if (this.#data !== undefined || this.hasAttribute("src")) url.searchParams.set("hosted", "");
    url.hash = this.getAttribute("view") ?? "";
    this.#frame.title = this.getAttribute("label") ?? "Slopewise figure";
    if (this.#frame.src === url.href) return;
    // A frame that is put back loads afresh, even for a new fragment, and adds nothing to the host's history.
    const shown = this.#frame.isConnected;
    this.#frame.remove();
    this.#ready = false;
    this.#frame.src = url.href;
    if (shown) this.shadowRoot?.append(this.#frame);
  }

  /** @param {MessageEvent} event */
  #receive({ source, origin, data: message }) {
    if (source !== this.#frame.contentWindow || origin !== app.origin) return;
    switch (message?.slopewise) {
      case "ready":
        this.#ready = true;
        this.#send({ slopewise: "hello" });
        return this.#deliver();
      case "height":
        this.#frame.style.height = `${Number(message.height)}px`;
        return;
      case "result":
        this.result = message.result;
        this.dispatchEvent(new CustomEvent("result", { detail: message.result, bubbles: true }));
        return;
      case "problem":
        this.dispatchEvent(new CustomEvent("problem", { detail: message.message, bubbles: true }));
    }
  }

  async #deliver() {
    const src = this.getAttribute("src");
    if (!this.#ready || (this.#data === undefined && src === null)) return;
    const delivery = ++this.#deliveries;
    const message = await this.#read(src ?? "");
    if (delivery === this.#deliveries) this.#send(message);
  }

  /**
   * The host's page fetches its own file, so the file needs no CORS header.
   * @param {string} src
   */
  async #read(src) {
    if (this.#data !== undefined) {
      const name = this.#data instanceof File ? this.#data.name : "table";
      return { slopewise: "data", name, file: new Blob([this.#data]) };
    }
    const response = await fetch(src).catch(() => undefined);
    if (!response?.ok)
      return { slopewise: "unreadable", message: `The page's table ${src} could not be loaded.` };
    return {
      slopewise: "data",
      name: src.replace(/[?#].*/, "").replace(/.*\//, ""),
      file: await response.blob(),
    };
  }

  /** @param {object} message */
  #send(message) {
    this.#frame.contentWindow?.postMessage(message, app.origin);
  }
}

// Each pasted snippet brings the script again.
if (!customElements.get("slopewise-figure")) customElements.define("slopewise-figure", SlopewiseFigure);
