export function refundOrder(order, user) {
  if (user.role !== "staff") throw new Error("Only staff may refund an order");
  if (order.refunded) throw new Error("This order is already refunded");
  return { ...order, refunded: true };
}
