import { useState } from "react";
import { priceCart } from "./total.js";

export function CartPage({ cart, member, onPay }) {
  const [code, setCode] = useState("");
  const { due } = priceCart(cart, member, code);

  return (
    <main>
      <h1>Your cart</h1>
      <input aria-label="Promo code" value={code} onChange={(e) => setCode(e.target.value)} />
      <p data-testid="amount-due">${(due / 100).toFixed(2)}</p>
      <button onClick={() => onPay(code)}>Pay now</button>
    </main>
  );
}
