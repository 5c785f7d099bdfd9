// The few calls of the WebDriver protocol that the window tests need.
import { setTimeout as sleep } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;

export const KEY = {
  control: "\uE009",
  escape: "\uE00C",
  enter: "\uE007",
  alt: "\uE00A",
  left: "\uE012",
  right: "\uE014",
};

/** Asks until the answer is truthy, and gives that answer. */
export async function until(what, ask, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  let cause;
  while (Date.now() < deadline) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

async function request(method, url, body) {
  const response = await fetch(url, {
    method,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

export class Page {
  #url;

  static async open(driver, binary, args) {
    await until("the driver", () => request("GET", `${driver}/status`));
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const { sessionId } = await request("POST", `${driver}/session`, { capabilities });
    const page = new Page();
    page.#url = `${driver}/session/${sessionId}`;
    await page.see("main");
    return page;
  }

  close() {
    return request("DELETE", this.#url);
  }

  #post(path, body = {}) {
    return request("POST", this.#url + path, body);
  }

  /** Runs a function in the page. */
  run(code, ...args) {
    return this.#post("/execute/sync", { script: `return (${code})(...arguments)`, args });
  }

  /** Calls a command as the page does. */
  call(name, input) {
    return this.run((args) => window.__TAURI_INTERNALS__.invoke("dispatch", args), { name, input });
  }

  /** Waits for an element that matches and holds `text`. */
  async see(selector, text = "") {
    const find = (selector, text) =>
      [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
    const element = await until(`${selector} "${text}"`, () => this.run(find, selector, text));
    return element[ELEMENT];
  }

  /** The text of each match, as it is now. */
  texts(selector) {
    const read = (selector) =>
      [...document.querySelectorAll(selector)].map((each) => each.textContent);
    return this.run(read, selector);
  }

  async click(selector, text) {
    const id = await this.see(selector, text);
    try {
      // WebDriver takes an element under the sticky tabs to be in view.
      await this.run((element) => element.scrollIntoView({ block: "nearest" }), { [ELEMENT]: id });
      await this.#post(`/element/${id}/click`);
    } catch (error) {
      // The page of a run is drawn anew when its first report arrives.
      if (!error.message.includes("stale element")) throw error;
      await this.click(selector, text);
    }
  }

  async doubleClick(selector) {
    const origin = { [ELEMENT]: await this.see(selector) };
    const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    const actions = [{ type: "pointerMove", origin, x: 0, y: 0 }, ...click, ...click];
    await this.#post("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  async type(selector, text) {
    await this.#post(`/element/${await this.see(selector)}/value`, { text });
  }

  /** Holds the keys down together, then lets them go. */
  async press(...keys) {
    const actions = [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ];
    await this.#post("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  async visit(route) {
    await this.run((hash) => void (location.hash = hash), route);
    await this.painted();
  }

  reload() {
    return this.#post("/refresh");
  }

  resize(width, height) {
    return this.#post("/window/rect", { width, height });
  }

  painted() {
    return this.run(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async screenshot() {
    await this.painted();
    return Buffer.from(await request("GET", `${this.#url}/screenshot`), "base64");
  }
}
