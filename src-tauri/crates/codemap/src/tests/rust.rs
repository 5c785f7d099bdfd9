use super::*;

#[test]
fn symbols_tests_and_test_ranges() {
    let facts = parse(
        "src/cart.rs",
        "pub struct Cart<T>(T);
        impl<T> Cart<T> {
            pub fn total(&self) {}
            fn round() {}
        }
        const LIMIT: u8 = 3;
        #[cfg(test)]
        mod tests {
            #[tokio::test]
            // Slow.
            #[ignore]
            async fn pays() { assert_eq!(total(1), 2); }
            #[test]
            fn adds() {}
        }
        #[cfg(not(test))]
        fn live() {}",
    );
    assert_eq!(
        symbols(&facts)[..4],
        [
            "pub Type Cart 1-1",
            "pub Method Cart.total 3-3",
            "Method Cart.round 4-4",
            "Constant LIMIT 6-6",
        ]
    );
    assert_eq!(tests(&facts), ["tests > pays 9-12 off", "tests > adds 13-14"]);
    assert_eq!(facts.test_ranges, [(7, 15)]);
    assert_eq!(calls(&facts), ["total"]);
}

#[test]
fn routes_and_their_lookalikes() {
    let facts = parse(
        "src/main.rs",
        r#"fn api() -> Router {
            Router::new().route("/orders/{id}", get(orders::show).post(save))
        }
        fn app() {
            Router::new().nest("/api", api());
            App::new().service(web::scope("/shop").route("/cart", web::put().to(cart)));
            App::new().service(web::resource("/r").route(web::get().to(read)));
            client.get(format!("{base}/users/{id}"));
        }
        #[post("/pay/<id>?<full>")]
        fn pay() {}"#,
    );
    assert_eq!(
        routes(&facts),
        [
            "GET /api/orders/{id} show 2-2",
            "POST /api/orders/{id} save 2-2",
            "PUT /shop/cart cart 6-6",
            "GET /r read 7-7",
            "POST /pay/<id> pay 10-11",
        ]
    );
    assert_eq!(urls(&facts), ["/users/*"]);
}
