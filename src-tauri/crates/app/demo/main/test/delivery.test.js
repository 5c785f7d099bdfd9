import assert from "node:assert/strict";
import { test } from "node:test";
import { deliveryDay } from "../src/delivery/estimate.js";

test("an order arrives two days later", () => {
  assert.equal(deliveryDay("Monday"), "Wednesday");
});

test("nothing arrives on a Sunday", () => {
  assert.equal(deliveryDay("Friday"), "Monday");
});
