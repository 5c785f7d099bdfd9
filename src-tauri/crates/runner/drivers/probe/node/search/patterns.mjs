// Makes up text that a regular expression is likely to match.

const TOKEN =
  /\\[pP]\{[^}]*\}|\\u\{\w+\}|\\u\w{4}|\\x\w\w|\\[^]|\[(?:\\[^]|[^\]\\])*\]|\((?:\?(?:<[=!]|<\w+>|[:=!]))?|(?:[*+?]|\{\d+,?\d*\})\??|[^]/gu;
const LONGEST = 400;
const CANDIDATES = [..."abfxzAFZ0159 \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~éßЖ中\u00a0—€", "😀"];

/** @type {Map<string, string[]>} */
const matching = new Map();

/** The characters that one token matches. @param {string} token */
function charactersFor(token) {
  let found = matching.get(token);
  if (found) return found;
  const spelled = [...token.matchAll(/\\[ux]\{?([0-9a-f]{2,5})/gi)].map(([, hex = ""]) =>
    String.fromCodePoint(parseInt(hex, 16)),
  );
  try {
    const pattern = new RegExp(`^${token}$`, /\\[pPu]\{/.test(token) ? "u" : "");
    found = [...new Set([...CANDIDATES, ...token, ...spelled])].filter((one) => pattern.test(one));
  } catch {
    found = [];
  }
  matching.set(token, found);
  return found;
}

/**
 * The stretches of some patterns that none of the others has, with a little around each.
 * @param {string[]} patterns @param {string[]} others
 */
export function changedParts(patterns, others) {
  /** @param {string} source */
  const stretches = (source) => {
    const tokens = source.match(TOKEN) ?? [];
    return tokens.map((_, at) => tokens.slice(Math.max(at - 1, 0), at + 3).join(""));
  };
  const known = new Set(others.flatMap(stretches));
  const parts = patterns.flatMap(stretches).filter((part) => !known.has(part));
  return [...new Set(parts)];
}

/** It may be a part of a pattern. @param {string} source
 * @param {import("./random.mjs").Random} random */
export function sampleOf(source, random) {
  const tokens = source.match(TOKEN) ?? [];
  let at = 0;
  /** @returns {() => string} */
  const group = () => {
    /** @type {(() => string)[][]} */
    const choices = [[]];
    while (at < tokens.length) {
      const token = tokens[at++] ?? "";
      const parts = choices.at(-1) ?? [];
      const repeat = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/.exec(token);
      if (token === ")") break;
      if (token === "|") choices.push([]);
      else if (repeat) {
        const [, sign, least, open, most] = repeat;
        const low = sign ? Number(sign === "+") : Number(least);
        const high = sign === "?" ? 1 : most ? Number(most) : sign || open ? low + 3 : low;
        const times = Math.min(random.pick([low, high, Math.min(low + 1, high)]), 300);
        const part = parts.pop() ?? (() => "");
        parts.push(() => {
          let text = "";
          for (let left = times; left > 0 && text.length < LONGEST; left--) text += part();
          return text;
        });
      } else if (token.startsWith("(")) {
        const inner = group();
        // What a pattern looks ahead for, or rules out, is worth trying now and then.
        if (!/[=!]$/.test(token) || random.chance(0.3)) parts.push(inner);
      } else parts.push(() => random.any(charactersFor(token)) ?? "");
    }
    return () => random.pick(choices).reduce((text, part) => text + part(), "");
  };
  return group()();
}
