import { memberDiscount, promoDiscount } from "./promo.js";
import { shippingFee } from "./shipping.js";

export function priceCart(cart, member, code) {
  const subtotal = cart.reduce((sum, item) => sum + item.price * item.quantity, 0);
  const discount = Math.max(memberDiscount(subtotal, member), promoDiscount(subtotal, code));
  const total = subtotal - discount;
  const shipping = shippingFee({ subtotal, total });
  return { subtotal, shipping, due: total + shipping };
}
