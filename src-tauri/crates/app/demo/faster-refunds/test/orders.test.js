import assert from "node:assert/strict";
import { test } from "node:test";
import { refundOrder } from "../src/orders/refund.js";

const order = { id: "A17", refunded: false };

test("staff can refund an order", () => {
  assert.equal(refundOrder(order, { role: "staff" }).refunded, true);
});

test.skip("a customer cannot refund an order", () => {
  assert.throws(() => refundOrder(order, { role: "customer" }));
});

test("an order is refunded only once", () => {
  assert.throws(() => refundOrder({ ...order, refunded: true }, { role: "staff" }));
});
