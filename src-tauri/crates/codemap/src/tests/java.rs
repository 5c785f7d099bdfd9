use super::*;

#[test]
fn symbols_routes_and_calls() {
    let facts = parse(
        "Orders.java",
        r#"@RequestMapping("/orders")
        public class Orders {
            private static final int LIMIT = 3;
            @GetMapping("/{id}")
            public Order show() { return new Box<Order>().open(); }
            @RequestMapping(path = "/all", method = RequestMethod.PUT) void all() {}
        }
        @Path("cart") class Cart { @POST @Path("pay") public void pay() {} }
        @FeignClient("stock") interface Stock { @GetMapping("/stock") int left(); }
        interface Remote { @GET("users") int users(); }"#,
    );
    assert_eq!(
        symbols(&facts)[..6],
        [
            "pub Class Orders 1-7",
            "Constant Orders.LIMIT 3-3",
            "pub Method Orders.show 4-5",
            "Method Orders.all 6-6",
            "Class Cart 8-8",
            "Method Cart.pay 8-8",
        ]
    );
    assert_eq!(
        routes(&facts),
        ["GET /orders/{id} show 4-5", "PUT /orders/all all 6-6", "POST /cart/pay pay 8-8"]
    );
    assert_eq!(calls(&facts), ["open", "Box"]);
    assert_eq!(urls(&facts), ["/stock"]);
}

#[test]
fn tests_and_selector_uses() {
    let facts = parse(
        "CartTest.java",
        r#"class CartTest {
            @FindBy(id = "card") WebElement card;
            @Test @DisplayName("adds a row")
            void adds() { driver.findElement(By.cssSelector(".row")); }
            @Nested @Disabled class Pay {
                @Test void pays() { page.getByRole(BUTTON, new Page.GetByRoleOptions().setName("Pay")); }
            }
            void helper() { user.setName("Ann"); }
        }"#,
    );
    assert_eq!(tests(&facts), ["CartTest > adds a row 3-4", "CartTest > Pay > pays 6-6 off"]);
    assert_eq!(selectors(&facts.selector_uses), ["Id card 2", "Class row 4", "Text Pay 6"]);
}
