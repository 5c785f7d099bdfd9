import { memberDiscount, promoDiscount } from "./promo.js";
import { shippingFee } from "./shipping.js";

export function priceCart(cart, member, code) {
  const subtotal = cart.reduce((sum, item) => sum + item.price * item.quantity, 0);
  const discount = memberDiscount(subtotal, member);
  const discounted = subtotal - discount;
  const total = discounted - promoDiscount(discounted, code) - discount;
  const shipping = shippingFee({ subtotal, total });
  return { subtotal, shipping, due: total + shipping };
}
