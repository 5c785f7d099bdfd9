import { Route, Routes } from "react-router";
import { CartPage } from "./checkout/CartPage.jsx";
import { SearchPage } from "./search/SearchPage.jsx";

export function App(shop) {
  return (
    <Routes>
      <Route path="/search" element={<SearchPage {...shop} />} />
      <Route path="/cart" element={<CartPage {...shop} />} />
    </Routes>
  );
}
