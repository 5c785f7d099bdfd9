use super::*;

#[test]
fn symbols_and_calls() {
    let facts = parse(
        "cart.py",
        "from tax import rate as vat
LIMIT = 3
class Cart:
    @property
    def total(self):
        def inner(): vat()
    def _drop(self): self.save()
def test_connection(): pass
",
    );
    assert_eq!(
        symbols(&facts),
        [
            "pub Constant LIMIT 2-2",
            "pub Class Cart 3-7",
            "pub Method Cart.total 4-6",
            "Function total.inner 6-6",
            "Method Cart._drop 7-7",
            "pub Function test_connection 8-8",
        ]
    );
    assert_eq!(calls(&facts), ["rate", "save"]);
    assert_eq!(facts.tests, []);
}

#[test]
fn routes_and_their_lookalikes() {
    let facts = parse(
        "views.py",
        r#"shop = Blueprint("shop", __name__, url_prefix="/shop")
@shop.route("/cart/<int:id>", methods=["GET", "POST"])
@login_required
def cart(id):
    requests.get(f"/stock/{id}")
@router.delete("/{id}")
async def drop(id): pass
app.include_router(router, prefix="/api")
urlpatterns = [
    path("orders/", views.Orders.as_view()),
    re_path(r"^o/(?P<id>[^/]+)/$", views.show),
    path("v2/", include([path("a", a)])),
]
@mock.patch("shop.cart")
def other(): path("a", b)
"#,
    );
    assert_eq!(
        routes(&facts),
        [
            "GET /shop/cart/<int:id> cart 2-5",
            "POST /shop/cart/<int:id> cart 2-5",
            "DELETE /api/{id} drop 6-7",
            "any /orders/ Orders 10-10",
            "any /o/<id>/ show 11-11",
            "any /v2/a a 12-12",
        ]
    );
    assert_eq!(urls(&facts), ["/stock/*"]);
}

#[test]
fn tests_and_selector_uses() {
    let facts = parse(
        "test_cart.py",
        r##"class TestCart:
    @unittest.skip("slow")
    def test_add(self): pass
    @pytest.mark.skipif(WINDOWS, reason="paths")
    def test_pay(self, page):
        page.get_by_role("button", name="Pay").click()
        page.get_by_test_id("total")
        driver.find_element(By.CSS_SELECTOR, "#card")
@pytest.fixture
def test_user(): pass
def test_later():
    pytest.skip("later")
"##,
    );
    assert_eq!(
        tests(&facts),
        ["TestCart > test_add 2-3 off", "TestCart > test_pay 4-8", "test_later 11-12 off"]
    );
    assert_eq!(selectors(&facts.selector_uses), ["Text Pay 6", "TestId total 7", "Id card 8"]);
}
