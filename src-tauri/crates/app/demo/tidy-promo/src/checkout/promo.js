const PERCENT_OFF = { TRAIL10: 10, SUMMIT25: 25 };

// An unknown code takes nothing off the price.
export function promoDiscount(amount, code) {
  const percentOff = PERCENT_OFF[code] ?? 0;
  return Math.round(
    (amount * percentOff) / 100,
  );
}

export function memberDiscount(amount, member) {
  return member?.tier === "gold" ? Math.round(amount / 10) : 0;
}
