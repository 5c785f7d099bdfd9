import { Router } from "express";
import { refundOrder } from "./refund.js";

export const router = Router();

router.get("/api/orders/:id", (req, res) => {
  const order = req.orders.get(req.params.id);
  res.json({
    id: order.id,
    placedOn: order.placedOn,
    tracking: order.trackingCode,
  });
});

router.post("/api/orders/:id/refund", (req, res) => {
  const order = refundOrder(req.orders.get(req.params.id), req.user);
  req.orders.set(order.id, order);
  res.sendStatus(204);
});
