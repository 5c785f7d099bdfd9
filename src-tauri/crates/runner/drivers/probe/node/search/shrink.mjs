// Makes a probe as small as it can be while it still shows the same difference.
import { first, literal, object, placesIn, replaceAt, typeOf, withoutItem } from "../model.mjs";

/** @typedef {import("../model.mjs").Probe} Probe */
/** @typedef {import("../model.mjs").Value} Value */
/** @template T @typedef {import("../run/drive.mjs").Work<T>} Work */

const MOST_TRIES = 400;
const ODDITY = /[a-zA-Z]+|\d+|[^\s!-~]+|[^\n ]/gu;

/** Simpler values to try in the place of one. @param {Value} value @returns {Value[]} */
function simpler(value) {
  const { form, items } = value;
  const indexes = [...items.keys()].reverse();
  if (form === "array" || form === "object") return indexes.map((at) => withoutItem(value, at));
  if (form === "after") return indexes.slice(0, -1).map((at) => withoutItem(value, at));
  if (form === "call") {
    const inner = first(value).form === "call" && typeOf(first(value)) === value.type;
    const shorter = items.length > 1 ? [withoutItem(value, items.length - 1)] : [];
    const own = inner || value.owner === (value.type ?? "") ? [first(value)] : [];
    return [...(value.type === "object" ? [object([])] : []), ...own, ...shorter];
  }
  if (form !== "literal" || typeof value.value !== "number") return [];
  const { value: old } = value;
  const rounder = [1, Math.round(old), Number(old.toPrecision(1)), Number(old.toPrecision(2))];
  const digits = (/** @type {number} */ n) =>
    String(n).replace(/0+$/, "").length + String(n).length;
  return rounder.filter((n) => digits(n) < digits(old)).map(literal);
}

/**
 * @param {Probe} start
 * @param {(probe: Probe, isBesidePoint: boolean) => Work<boolean>} holds if the difference survives
 *   a step with `isBesidePoint`, such as a plain letter for an odd one, that oddity was no cause
 * @param {import("./material.mjs").Material} material a short text from the tests reads better
 *   than a shorter one
 * @returns {Work<Probe>}
 */
export function* shrink(start, holds, material) {
  let best = start;
  let [tries, least] = [0, material.cost(start)];
  /** @param {Probe} probe @returns {Work<boolean>} */
  function* accept(probe, isBesidePoint = false) {
    if (tries > MOST_TRIES) return false;
    const cost = material.cost(probe);
    if (cost > least || (tries++, !(yield* holds(probe, isBesidePoint)))) return false;
    [best, least] = [probe, cost];
    return true;
  }
  /** @param {number[]} route @param {Value} value */
  const put = (route, value, isBesidePoint = false) =>
    accept({ ...best, call: replaceAt(best.call, route, value) }, isBesidePoint);

  /** Takes out ever shorter runs of pieces. @param {number[]} route @param {string} text */
  function* shrinkText(route, text) {
    for (const piece of [/.*\n|.+/g, /[\p{L}\p{N}]+|[^]/gu]) {
      let pieces = /** @type {string[]} */ (text.match(piece) ?? []);
      for (let run = pieces.length >> 1; run > 0; run = run > 6 ? run >> 1 : run - 1)
        for (let at = 0; at < pieces.length && pieces.length > run;) {
          const rest = [...pieces.slice(0, at), ...pieces.slice(at + run)];
          if (yield* put(route, literal(rest.join("")))) [pieces, text] = [rest, rest.join("")];
          else at += run > 6 ? run : 1;
        }
    }
    // Plain letters in the place of odd ones leave only the oddities that matter.
    for (const odd of new Set(text.match(ODDITY))) {
      const plainer = text.replace(ODDITY, (one) => (one !== odd ? one : odd.trim() ? "a" : " "));
      const isAll = odd === text && /^\w/.test(odd);
      if (plainer !== text && !isAll && (yield* put(route, literal(plainer), true))) text = plainer;
    }
    // Brackets and quotes go only together.
    for (const marks of [...new Set(text.match(/[^\w\s]/gu)), "()", "[]", "<>", "{}"]) {
      const plainer = [...text].filter((one) => !marks.includes(one)).join("");
      if (plainer !== text && (yield* put(route, literal(plainer)))) text = plainer;
    }
  }

  if (best.zone) yield* accept({ ...best, zone: undefined }, true);
  if (best.setup.length > 1) yield* accept({ ...best, setup: [] }, true);
  for (let round = 0; round < 2; round++) {
    const before = best;
    for (const step of [...best.setup].reverse())
      yield* accept({ ...best, setup: best.setup.filter((other) => other !== step) }, true);
    for (let at = 0, place; (place = placesIn(best.call)[at]); at++) {
      const { route, value, slot } = place;
      if (
        value.form === "literal" &&
        typeof value.value === "string" &&
        !material.shortTexts.has(value.value)
      ) {
        const usual = material.bySlot
          .get(slot)
          .find((other) => material.shortTexts.has(String(other.value)));
        if (!usual || !(yield* put(route, usual))) yield* shrinkText(route, value.value);
      }
      for (const candidate of simpler(value)) {
        if ((!route.length && candidate.form !== "call") || !(yield* put(route, candidate, true)))
          continue;
        at--;
        break;
      }
    }
    if (best === before) break;
  }
  return best;
}
