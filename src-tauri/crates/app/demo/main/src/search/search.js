export function searchProducts(products, text) {
  const query = text.trim().toLowerCase();
  return products.filter((product) => product.name.toLowerCase().includes(query));
}
