use super::*;

#[test]
fn routes_match_urls() {
    for route in ["/orders/:id", "/orders/{id}", "orders/<int:id>/", "/orders/[id]", "/orders/*"] {
        assert!(
            route_matches(route, "/orders/7") && route_matches(route, "/api/orders/*"),
            "{route}"
        );
        for url in ["/orders", "/orders/7/rows", "/reorders/7"] {
            assert!(!route_matches(route, url), "{route} {url}");
        }
    }
    assert!(route_matches("/docs/[...slug]", "/docs/a/b") && route_matches("/a/:b?", "/a"));
    assert!(route_matches("/", "/") && !route_matches("/", "/cart"));
    assert!(route_matches("/:id", "/7") && !route_matches("/:id", "/orders/7"));
    assert!(!route_matches("/orders/export", "/orders/*"));
}

#[test]
fn selectors_on_a_line_of_markup() {
    let cases = [
        (
            r#"<button data-cy="pay" class="a {{ b }} c-{{d}}">Pay now</button>"#,
            "TestId pay, Class a, Text Pay now",
        ),
        (
            r#"<input name='card' placeholder="Card" aria-label={"No."} id="f{{ n }}">"#,
            "Name card, Placeholder Card, Label No.",
        ),
        ("<h2><b>Your  cart</b></h2><p>Empty</p>", "Text Your cart"),
        ("<Button onClick={() => pay()}>Pay</Button>", "Text Pay"),
        (r#"    data-testid="total""#, "TestId total"),
        (r#"<a :id="a" data-id="b">{{ text }}</a>"#, ""),
        (r#"const name = "a"; Field(id="b", name="c"); let links: Array<Link> = []"#, ""),
    ];
    for (line, expected) in cases {
        let found: Vec<_> = markup_selectors(line)
            .iter()
            .map(|(kind, value)| format!("{kind:?} {value}"))
            .collect();
        assert_eq!(found.join(", "), expected, "{line}");
    }
}
