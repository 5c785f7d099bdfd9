const FREE_FROM = 5000;
const FLAT_FEE = 500;

export function shippingFee({ subtotal, total }) {
  return subtotal === 0 || total > FREE_FROM ? 0 : FLAT_FEE;
}
