const FREE_FROM = 5000;
const FLAT_FEE = 500;

export function shippingFee({ subtotal, total }) {
  if (subtotal === 0) return 0;
  if (subtotal >= FREE_FROM) return 0;
  return FLAT_FEE;
}
