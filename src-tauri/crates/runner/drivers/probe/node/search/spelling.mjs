// How unlike the tests' texts a text looks, in bits. People meet, and mend, the faults that
// ordinary inputs show. It counts runs of three symbols, where a whole word is one symbol.

const [EDGE, WORD, DIGIT, FOREIGN] = [0, 97, 48, 128];
const BITS_PER_LETTER = 0.15;
/** What is rarer counts for more, so that a usual text beats a shorter and odd one. */
const USUAL_BITS = 3;
/** How many sightings of a context it takes to trust it as much as the shorter one. */
const DOUBT = 6;

/** @param {number} unit of UTF-16 */
function symbolOf(unit) {
  if (unit >= 128) return unit >= 0xd800 && unit < 0xe000 ? FOREIGN + 1 : FOREIGN;
  if (unit >= 48 && unit <= 57) return DIGIT;
  return (unit | 32) >= 97 && (unit | 32) <= 122 ? WORD : unit || 1;
}

/** @param {string} text @param {(run: number) => void} visit gets three symbols, a byte each */
function eachRun(text, visit) {
  let run = EDGE;
  for (let at = 0; at <= text.length; at++) {
    const symbol = at < text.length ? symbolOf(text.charCodeAt(at)) : EDGE;
    if ((symbol === WORD || symbol > FOREIGN) && symbol === (run & 0xff)) continue;
    run = ((run << 8) | symbol) & 0xffffff;
    visit(run);
  }
}

export class Spelling {
  /** By the length of the context: how often each run was seen, and each context.
   * @type {Record<"runs" | "contexts", Map<number, number>>[]} */
  #counts = [0, 1, 2].map(() => ({ runs: new Map(), contexts: new Map() }));
  /** @type {Map<number, number>} */
  #bits = new Map();

  /** @param {string[]} texts @param {Spelling} [wider] stands in where these texts say little */
  constructor(texts, wider) {
    this.wider = wider;
    for (const text of texts)
      eachRun(text.slice(0, 200), (whole) =>
        this.#counts.forEach(({ runs, contexts }, length) => {
          const run = whole % 256 ** (length + 1);
          runs.set(run, (runs.get(run) ?? 0) + 1);
          contexts.set(run >> 8, (contexts.get(run >> 8) ?? 0) + 1);
        }),
      );
  }

  /** @param {number} whole @returns {number} */
  chanceOf(whole) {
    const own = this.#counts.reduce((shorter, { runs, contexts }, length) => {
      const run = whole % 256 ** (length + 1);
      return ((runs.get(run) ?? 0) + DOUBT * shorter) / ((contexts.get(run >> 8) ?? 0) + DOUBT);
    }, 1 / 40);
    return this.wider ? 0.8 * own + 0.2 * this.wider.chanceOf(whole) : 0.99 * own + 0.01 / 40;
  }

  /** @param {string} text */
  surprise(text) {
    let sum = BITS_PER_LETTER * text.length;
    eachRun(text, (run) => {
      let bits = this.#bits.get(run);
      if (bits === undefined) {
        const plain = -Math.log2(this.chanceOf(run));
        this.#bits.set(run, (bits = plain / 3 + Math.max(plain - USUAL_BITS, 0)));
      }
      sum += bits;
    });
    return sum;
  }
}
