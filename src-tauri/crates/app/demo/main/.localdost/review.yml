areas:
  - name: Checkout
    paths: [src/checkout/**]
    flows:
      - Pay with a promo code
      - Get free shipping
    specs: [test/checkout.test.js]
  - name: Search
    paths: [src/search/**]
    flows: [Search by product name]
  - name: Orders
    paths: [src/orders/**]
    flows:
      - Look up an order
      - Refund an order
    specs: [test/orders.test.js]
  - name: Delivery
    paths: [src/delivery/**]
    flows: [See the delivery day]
