export function searchProducts(products, text) {
  const query = text.trim().toLowerCase();
  if (query.length < 2) return [];
  return products.filter((product) => product.name.toLowerCase().includes(query));
}
