import express from "express";
import { router } from "./orders/routes.js";

const orders = new Map();
const app = express();
app.use((req, _res, next) => {
  req.orders = orders;
  next();
});
app.use(router);
app.listen(3000, "127.0.0.1");
