use super::*;

#[test]
fn symbols_and_calls() {
    let facts = parse(
        "cart.go",
        "package cart
        const Limit, floor = 3, 1
        type Cart[T any] struct{}
        func (c *Cart[T]) Total() int {
            var local = tax.Rate()
            return round(local)
        }
        func TestMode() {}",
    );
    assert_eq!(
        symbols(&facts),
        [
            "pub Constant Limit 2-2",
            "Constant floor 2-2",
            "pub Type Cart 3-3",
            "pub Method Cart.Total 4-7",
            "pub Function TestMode 8-8",
        ]
    );
    assert_eq!(calls(&facts), ["Rate", "round"]);
    assert_eq!(facts.tests, []);
}

#[test]
fn routes_and_their_lookalikes() {
    let facts = parse(
        "main.go",
        r#"package main
        func main() {
            http.HandleFunc("POST /pay/{id}", pay)
            api := r.Group("/api")
            api.GET("/orders/:id", auth(orders.Show))
            r.Route("/shop", func(r chi.Router) { r.Get("/cart", cart) })
            m.HandleFunc("/old", old).Methods(http.MethodPut)
            resp, err := svc.Get("/stock", params)
            client.Post("/send", kind, body)
            http.Get(fmt.Sprintf("%s/users/%d", host, id))
        }"#,
    );
    assert_eq!(
        routes(&facts),
        [
            "POST /pay/{id} pay 3-3",
            "GET /api/orders/:id Show 5-5",
            "GET /shop/cart cart 6-6",
            "PUT /old old 7-7",
        ]
    );
    assert_eq!(urls(&facts), ["/stock", "/send", "/users/*"]);
}

#[test]
fn tests_and_subtests() {
    let facts = parse(
        "cart_test.go",
        r#"package cart
        func TestTotal(t *testing.T) {
            if testing.Short() { t.Skip() }
            t.Run("empty", func(t *testing.T) { t.Skip("later") })
        }
        func TestMain(m *testing.M) {}
        func Testify() {}"#,
    );
    assert_eq!(tests(&facts), ["TestTotal 2-5", "TestTotal > empty 4-4 off"]);
}
