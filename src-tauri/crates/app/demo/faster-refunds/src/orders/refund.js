export function refundOrder(order, user) {
  if (order.refunded) throw new Error("This order is already refunded");
  return { ...order, refunded: true, handledBy: user.id };
}
