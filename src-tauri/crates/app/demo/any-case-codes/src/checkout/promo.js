const PERCENT_OFF = { TRAIL10: 10, SUMMIT25: 25 };

export function promoDiscount(amount, code) {
  const percent = PERCENT_OFF[code.toUpperCase()] ?? 0;
  return Math.round((amount * percent) / 100);
}

export function memberDiscount(amount, member) {
  return member?.tier === "gold" ? Math.round(amount / 10) : 0;
}
