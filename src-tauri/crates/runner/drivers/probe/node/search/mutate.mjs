// Mutations of probes: of one value in them, of the chain of calls, and of their surroundings.
import * as model from "../model.mjs";
import { mutateText } from "./text.mjs";

/** @typedef {import("../model.mjs").Value} Value */
/** @typedef {import("../model.mjs").Probe} Probe */

const { array, calleeOf, code, first, literal, number, object, typeOf, UNDEFINED } = model;
const NUMBERS = [0, 1, -1, 2, 0.5, -0.5, 1.005, 7, 10, 12, 60, 100, 1000, 2 ** 31, 1e21, NaN];
const ANYTHING = [literal(""), literal("a"), literal(0), literal(1), literal(true), literal(false)];
export const ZONES = ["America/New_York", "Europe/London", "Asia/Kolkata", "Pacific/Auckland"];
const DAY = 86_400_000;

export class Mutator {
  /** @param {import("./material.mjs").Material} material
   * @param {import("./random.mjs").Random} random */
  constructor(material, random) {
    this.material = material;
    this.random = random;
  }

  /** Another time zone, or one more of the tests' set-up steps, or one fewer.
   * @param {Probe} probe @param {boolean} usesDates @returns {Probe} */
  surroundings(probe, usesDates) {
    const { random } = this;
    if (usesDates && random.chance(0.3)) return { ...probe, zone: random.pick(ZONES) };
    if (probe.setup.length && random.chance(0.3)) {
      const dropped = random.pick(probe.setup);
      return { ...probe, setup: probe.setup.filter((step) => step !== dropped) };
    }
    // The more ways in which the tests call something, the more it is worth a try.
    const lists = [...this.material.setups.lists.values()];
    const weighed = lists.flatMap((list) =>
      list.slice(0, list[0]?.form === "call" ? 20 : 3).map(() => list),
    );
    const step = random.any(random.any(weighed) ?? []);
    return step ? { ...probe, setup: [...probe.setup, step] } : probe;
  }

  /** @param {Probe} probe @returns {Probe} */
  mutate(probe) {
    let { call } = probe;
    for (let left = this.random.pick([1, 1, 1, 1, 1, 2, 2, 2, 3, 4]); left > 0; left--)
      call = this.#once(call);
    return { ...probe, call };
  }

  /** @param {Value} root */
  #once(root) {
    const { random } = this;
    const places = model.placesIn(root).filter(({ value, slot }) => slot || value.form === "call");
    // Most changes go to the data, and a long text gets more of them than a flag.
    const weights = places.map(({ value }) => {
      if (typeof value.value === "string") return 4 + Math.min(value.value.length, 24);
      return value.form === "call" ? 2 : 4;
    });
    let ticket = random.below(weights.reduce((sum, weight) => sum + weight));
    const place = places.find((_, at) => (ticket -= weights[at] ?? 0) < 0);
    if (!place) return root;
    const { value, route, slot } = place;
    const isCall = value.form === "call" && (!slot || random.chance(0.5));
    const mutant = isCall ? this.#call(value) : this.#input(value, slot, places);
    return model.replaceAt(root, route, mutant);
  }

  /** @param {Value} call @returns {Value} */
  #call(call) {
    const { random, material } = this;
    const callee = calleeOf(call);
    const [target, args] = [first(call), call.items.slice(1)];
    /** A call of some method of this class. @param {string | undefined} type @param {Value} on */
    const method = (type, on) => {
      const known = random.any(
        material.calls.get(random.any(material.methods.get(type ?? "")) ?? ""),
      );
      return known && { ...known, id: undefined, items: [on, ...known.items.slice(1)] };
    };
    /** @param {Value[]} given @param {Value} [on] */
    const remade = (given, on = target) => ({ ...call, items: [on, ...given] });
    const mutations = [
      () => remade(random.any(material.calls.get(callee))?.items.slice(1) ?? args),
      () => remade(args.slice(0, -1)),
      () => {
        const next = random.any(material.bySlot.get(`${callee}(${call.items.length}`));
        const name = random.any(material.names);
        return remade([...args, next ?? (name ? object([[name, this.#guess()]]) : this.#guess())]);
      },
      () => (args.length > 1 ? remade([...args].reverse()) : undefined),
    ];
    if (material.methods.get(call.type ?? "").length) mutations.push(() => method(call.type, call));
    if (call.owner && target.form !== "it")
      mutations.push(
        () => method(call.owner, target),
        () => remade(args, random.any(material.byType.get(call.owner ?? ""))),
        () => {
          const earlier = random.chance(0.3)
            ? remade(args, model.IT)
            : method(call.owner, model.IT);
          return earlier && remade(args, { form: "after", items: [target, earlier] });
        },
        () => method(call.owner, { form: "after", items: [target, remade(args, model.IT)] }),
      );
    return random.pick(mutations)() ?? call;
  }

  /** A value for a property that no test sets. */
  #guess() {
    const word = this.random.chance(0.25) && this.random.any(this.material.words);
    return word ? literal(word) : this.random.pick([...ANYTHING, literal(true), literal(true)]);
  }

  /** @param {Value} value @param {string} slot @param {import("../model.mjs").Place[]} places
   * @returns {Value} */
  #input(value, slot, places) {
    const { random, material } = this;
    const type = typeOf(value);
    const isText = typeof value.value === "string" && value.form === "literal";
    const other = () =>
      random.any(random.chance(0.85) ? material.bySlot.get(slot) : material.byType.get(type));
    if (random.chance(isText ? 0.04 : 0.12))
      return random.pick([
        ...[literal(null), UNDEFINED, UNDEFINED, random.pick(ANYTHING)],
        random.pick([array([]), object([]), array([value])]),
        literal(isText ? Number(value.value) || 0 : String(value.value ?? "")),
      ]);
    if (random.chance(isText ? 0.05 : 0.2)) return other() ?? value;
    if (isText) {
      const donor = () => {
        const [one, two] = [other(), other()].map((found) => String(found?.value ?? value.value));
        return (one && two && two.length < one.length ? two : one) ?? "";
      };
      return literal(mutateText(String(value.value), donor, material, random));
    }
    if (type === "boolean") return literal(!value.value);
    if (type === "number") return number(this.#number(Number(value.value), places));
    if (value.form === "date") {
      const shift = random.pick([1, DAY / 24, DAY, 30 * DAY, 182 * DAY, 365 * DAY]);
      if (random.chance(0.1)) return code("new Date(NaN)", "date");
      return { ...value, value: Number(value.value) + shift * (random.below(7) - 3) };
    }
    if (value.form === "array") return this.#array(value, slot);
    if (value.form === "object") return this.#object(value, slot);
    return other() ?? this.#guess();
  }

  /** @param {number} old @param {import("../model.mjs").Place[]} places */
  #number(old, places) {
    const { random, material } = this;
    const nudge = () => random.pick([0, 0, 1, -1]);
    return random.pick([
      () => random.pick(NUMBERS),
      () => (random.any(material.numbers) ?? old) + nudge(),
      () => (Number(random.pick(places).value.value) || 0) + nudge(),
      () => old + random.pick([1, -1, 0.5, 0.1]),
      () => random.pick([-old, old * 2, old * 10, old / 10, Math.round(old / 2)]),
      () => Math.round((old * random.below(200)) / 100),
    ])();
  }

  /** @param {Value} value @param {string} slot @returns {Value} */
  #array(value, slot) {
    const { random, material } = this;
    const { items } = value;
    const item = random.any(material.bySlot.get(`${slot}[]`)) ?? random.any(items) ?? this.#guess();
    const shared = { ...item, id: item.items.length ? 100 + random.below(1000) : undefined };
    const length = Math.min(Math.abs(random.any(material.numbers) ?? 3) + random.below(2), 40);
    if (random.chance(0.06) && !value.type)
      return { ...value, type: random.pick(["Set", "iterator"]) };
    const changed = random.pick([
      () => [],
      () => [...items, item],
      () => [item, ...items],
      () => [...items, shared, shared],
      () => [...items, random.any(items) ?? item],
      () => [...items].reverse(),
      () => model.withoutItem(value, random.below(items.length)).items,
      () => Array.from({ length }, (_, at) => items[at] ?? item),
    ])();
    return { ...value, items: changed };
  }

  /** @param {Value} value @param {string} slot @returns {Value} */
  #object(value, slot) {
    const { random, material } = this;
    if (value.items.length && random.chance(0.3))
      return model.withoutItem(value, random.below(value.items.length));
    const other = random.chance(0.3) && random.any(material.bySlot.get(slot));
    if (other && other.form === "object") {
      const entries = [other, value].flatMap(({ keys = [], items }) =>
        keys.map((key, at) => /** @type {const} */ ([key, items[at] ?? UNDEFINED])),
      );
      return object([...new Map(entries)]);
    }
    const key = random.any(random.chance(0.6) ? material.keysBySlot.get(slot) : material.names);
    if (key === undefined || value.keys?.includes(key)) return value;
    const item = random.any(material.bySlot.get(`${slot}.${key}`)) ?? this.#guess();
    return { ...value, keys: [...(value.keys ?? []), key], items: [...value.items, item] };
  }
}
