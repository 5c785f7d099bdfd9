// Seeded choices, from a xorshift generator.

export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.state = Math.imul((seed % 2 ** 31) + 1, 0x9e3779b1) | 1;
  }

  /** @param {number} limit @returns {number} a whole number from 0 to just under the limit */
  below(limit) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * limit);
  }

  /** @param {number} probability */
  chance(probability) {
    return this.below(10_000) < probability * 10_000;
  }

  /** @template T @param {ArrayLike<T>} items @returns {T | undefined} */
  any(items) {
    return items[this.below(items.length)];
  }

  /** @template T @param {ArrayLike<T>} items never empty */
  pick(items) {
    return /** @type {T} */ (this.any(items));
  }
}
