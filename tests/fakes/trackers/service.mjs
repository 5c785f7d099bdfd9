// What the fakes of Jira and Linear share: a server on loopback that can be made to fail.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const BESIDE_THE_CHECKOUT = fileURLToPath(new URL("../../../../shared/services", import.meta.url));

/** A vendor's schema that is no part of this repo, or `undefined` when it is not at hand. */
export function vendorSchema(name) {
  const path = join(process.env.LOCALDOST_SERVICE_SCHEMAS ?? BESIDE_THE_CHECKOUT, name);
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

export class Service {
  url = "";
  /** Each as `METHOD /path`, or as a GraphQL field's name. */
  requests = [];
  /** What a schema refuses, and what broke the fake. */
  violations = [];
  faults = [];
  #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => {
      this.violations.push(error.stack);
      response.writeHead(500).end();
    });
  });

  /** After `stop`, it comes back at the same address. */
  async start() {
    this.#server.keepAliveTimeout = 0;
    await once(
      this.#server.listen(this.url ? +new URL(this.url).port : 0, "127.0.0.1"),
      "listening",
    );
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * The next request whose name fits `match` gets one of:
   *   { cut: "before" | "after" }  the connection ends before or after it takes effect
   *   { instead }                  it takes effect, and this runs in place of the reply
   *   { status, headers, body }    this reply, and no effect
   */
  fault(fault) {
    this.faults.push(fault);
  }

  nameOf({ method, url }) {
    return `${method} ${url.pathname}`;
  }

  async #serve(incoming, response) {
    const { method, headers } = incoming;
    const bytes = await buffer(incoming);
    const isJson = headers["content-type"] === "application/json";
    const body = isJson ? JSON.parse(bytes) : undefined;
    const request = { method, headers, bytes, body, url: new URL(incoming.url, this.url) };
    const name = this.nameOf(request);
    this.requests.push(name);
    const at = this.faults.findIndex(({ match }) => new RegExp(match).test(name));
    const [fault = {}] = at < 0 ? [] : this.faults.splice(at, 1);
    if (fault.cut === "before") return incoming.socket.destroy();
    const reply = fault.status ? fault : await this.answer(request);
    if (fault.cut === "after") return incoming.socket.destroy();
    if (fault.instead) return fault.instead();
    response.writeHead(reply.status ?? 200, {
      "content-type": "application/json",
      ...reply.headers,
    });
    response.end(JSON.stringify(reply.body ?? {}));
  }
}
