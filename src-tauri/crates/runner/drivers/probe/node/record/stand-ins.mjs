// Stand-ins for assertion libraries, mocks and whatever else a test imports but cannot have.

/** @type {WeakSet<object>} */
export const absorbers = new WeakSet();
/** What each mock function gives back. @type {WeakMap<object, { result?: unknown, promised?: boolean }>} */
export const mocks = new WeakMap();

/** @param {unknown} fn */
function attempt(fn) {
  try {
    if (typeof fn === "function") Promise.resolve(fn()).catch(() => {});
  } catch {
    // That it throws is what the test expects.
  }
}

/**
 * Takes any use without complaint, so that a test goes on to its next call. A function that is
 * expected to throw is run.
 * @param {Record<string | symbol, unknown>} [members] @param {unknown} [subject]
 * @returns {any}
 */
export function absorber(members = {}, subject = undefined, expectsError = false) {
  const proxy = new Proxy(function () {}, {
    get(target, name) {
      if (Object.hasOwn(members, name)) return members[name];
      if (name === "prototype") return target.prototype;
      if (name === "default") return proxy;
      if (name === Symbol.toPrimitive) return () => "";
      if (name === Symbol.iterator) return () => [].values();
      if (name === "then" || typeof name === "symbol") return undefined;
      if (name === "call")
        return (/** @type {unknown[]} */ ...args) => Reflect.apply(proxy, null, args.slice(1));
      return absorber({}, subject, /throw|reject/i.test(name));
    },
    apply(_, __, [argument]) {
      if (expectsError) attempt(subject ?? argument);
      return absorber({}, argument);
    },
    construct: () => absorber(),
    set: () => true,
  });
  absorbers.add(proxy);
  return proxy;
}

/** A mock function in the manner of Jest, Vitest and Sinon. @param {Function} [behave] */
export function mockFunction(behave) {
  /** @type {{ result?: unknown, promised?: boolean }} */
  const state = {};
  /** @param {unknown[]} args */
  function mock(...args) {
    const result = behave ? behave(...args) : state.result;
    if (result instanceof Promise) {
      state.promised = true;
      result.then((value) => (state.result = value)).catch(() => {});
    } else state.result = result;
    return state.promised ? Promise.resolve(result) : result;
  }
  /** @type {any} */
  const proxy = new Proxy(mock, {
    get(target, name) {
      if (typeof name === "symbol" || name === "then" || name in target)
        return Reflect.get(target, name);
      if (!/^(mock[A-Z]|returns|resolves|rejects|callsFake)/.test(name)) return absorber();
      return (/** @type {any} */ given) => {
        if (/Implementation|Fake/.test(name)) behave = given;
        else if (/Value|returns|resolves/.test(name) && !/reject/i.test(name)) {
          behave = undefined;
          Object.assign(state, { result: given, promised: /resolve/i.test(name) });
        }
        return proxy;
      };
    },
  });
  mocks.set(proxy, state);
  return proxy;
}
