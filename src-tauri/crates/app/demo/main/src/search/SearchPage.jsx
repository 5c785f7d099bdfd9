import { useState } from "react";
import { searchProducts } from "./search.js";

export function SearchPage({ products }) {
  const [text, setText] = useState("");
  return (
    <main>
      <input aria-label="Search" value={text} onChange={(e) => setText(e.target.value)} />
      <ul>
        {searchProducts(products, text).map((product) => (
          <li key={product.id}>{product.name}</li>
        ))}
      </ul>
    </main>
  );
}
