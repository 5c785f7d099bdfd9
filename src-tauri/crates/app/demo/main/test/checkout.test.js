import assert from "node:assert/strict";
import { test } from "node:test";
import { priceCart } from "../src/checkout/total.js";

const tent = { price: 10000, quantity: 1 };
const mug = { price: 1200, quantity: 1 };
const gold = { tier: "gold" };

test("a guest pays the full price", () => {
  assert.equal(priceCart([tent]).due, 10000);
});

test("a Gold member gets 10% off", () => {
  assert.equal(priceCart([tent], gold).due, 9000);
});

test("a promo code takes its share off", () => {
  assert.equal(priceCart([tent], undefined, "SUMMIT25").due, 7500);
});

test("a small order pays for shipping", () => {
  assert.equal(priceCart([mug]).shipping, 500);
});
