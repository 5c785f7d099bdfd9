// Differences that wait to be examined. There are far more than can be shrunk, so each kind keeps
// only its plainest example, and the kinds that were examined least go first.

/**
 * @typedef {object} Lead
 * @property {import("../model.mjs").Probe} probe
 * @property {number} cost
 * @property {number} weight how promising its kind is
 * @property {string} outcome what was called, and how the result differs
 * @property {string} signature the outcome, and the way through the changed functions
 * @property {string} form of its input
 */

const MOST_KINDS = 4000;

export class Leads {
  /** @type {Map<string, { lead?: Lead, forms: Set<string>, outcome: { taken: number } }>} */
  #kinds = new Map();
  /** @type {Map<string, { taken: number }>} */
  #outcomes = new Map();

  /** @param {Lead} lead */
  add(lead) {
    const kind = this.#kinds.get(lead.signature);
    if (kind) {
      if (lead.cost < (kind.lead?.cost ?? Infinity) && !kind.forms.has(lead.form)) kind.lead = lead;
      return;
    }
    const known = this.#outcomes.get(lead.outcome);
    if (this.#kinds.size >= MOST_KINDS * (known ? 1 : 2)) return;
    const outcome = known ?? { taken: 0 };
    this.#outcomes.set(lead.outcome, outcome);
    this.#kinds.set(lead.signature, { lead, forms: new Set(), outcome });
  }

  take() {
    let [best, most] = [/** @type {Lead | undefined} */ (undefined), 0];
    for (const { lead, forms, outcome } of this.#kinds.values()) {
      if (!lead) continue;
      const wear = (1 + forms.size) * Math.sqrt(1 + outcome.taken);
      const promise = lead.weight / (wear * (10 + lead.cost) ** 1.5);
      if (promise > most) [best, most] = [lead, promise];
    }
    const kind = best && this.#kinds.get(best.signature);
    if (!best || !kind) return undefined;
    kind.lead = undefined;
    kind.forms.add(best.form);
    kind.outcome.taken++;
    return best;
  }
}
