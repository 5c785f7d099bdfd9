use super::*;

fn served<'m>(map: &'m CodeMap, path: &str) -> Vec<&'m str> {
    map.routes_served_by(path).into_iter().map(|route| route.path.as_str()).collect()
}

#[test]
fn dependents_are_breadth_first_and_survive_a_circle() {
    let files = Files::new(&[
        ("a.js", "import './c'"),
        ("b.js", "import './a'"),
        ("c.js", "import './b'"),
        ("d.js", "import './a'; import './c'; it('works', () => {})"),
    ]);
    let map = files.map();
    assert_eq!(map.importers("a.js"), ["b.js", "d.js"]);
    assert_eq!(map.dependents("a.js", 9), [("b.js", 1), ("d.js", 1), ("c.js", 2)]);
    assert_eq!(map.dependents("a.js", 1).len(), 2);
    assert_eq!(map.dependents("absent.js", 9), []);
    assert_eq!(map.test_files(), ["d.js"]);
    assert!(map.has_tests("d.js") && !map.has_tests("a.js"));
}

#[test]
fn callers_follow_barrels_aliases_and_packages() {
    let files = Files::new(&[
        ("cart/total.js", "export default function pay() {}\nexport function total() { total(); }"),
        ("cart/index.js", "export * from './total';"),
        ("barrel.js", "import { total as sum } from './cart';\nsum();"),
        ("default.js", "import buy from './cart/total';\nbuy();"),
        ("other.js", "import './cart'; import { total } from 'maths';\ntotal();"),
        ("own.js", "import './cart'; function total() {}\ntotal();"),
        ("stranger.js", "total();"),
        ("go/a.go", "package a\nfunc Sum() {}"),
        ("go/b.go", "package a\nfunc b() { Sum() }"),
        ("A.java", "class A { static void sum() {} }"),
        ("B.java", "class B { void b() { A.sum(); } }"),
    ]);
    let map = files.map();
    assert_eq!(map.callers("cart/total.js", "total"), [("barrel.js", 2)]);
    assert_eq!(map.callers("cart/total.js", "pay"), [("default.js", 2)]);
    assert_eq!(map.callers("go/a.go", "Sum"), [("go/b.go", 2)]);
    assert_eq!(map.callers("A.java", "sum"), [("B.java", 1)]);
}

#[test]
fn a_route_is_served_by_its_handlers_file() {
    let files = Files::new(&[
        (
            "routes.jsx",
            "import { Cart } from './ui'; import * as orders from './orders';
            const Help = lazy(() => import('./ui/Help'));
            app.get('/orders', orders.list);
            [{ path: '/cart', element: <Cart /> }, { path: '/help', element: <Help /> },
             { path: '/me', lazy: () => import('./ui/Me') }];",
        ),
        ("orders.js", "export function list() {}"),
        ("ui/index.js", "export { default as Cart } from './Cart'; export * from './Me';"),
        ("ui/Cart.jsx", "export default function Cart() {}"),
        ("ui/Help.jsx", "export default () => null"),
        ("ui/Me.jsx", "export function Component() {}"),
        ("routes.test.js", "app.get('/fake', () => {});"),
        ("go/main.go", "package a\nfunc f() { r.GET(\"/go\", h.Show) }"),
        ("go/show.go", "package a\nfunc (h H) Show() {}"),
    ]);
    let map = files.map();
    assert_eq!(map.routes().len(), 5);
    assert_eq!(served(&map, "routes.jsx").len(), 4);
    let expected = [
        ("orders.js", "/orders"),
        ("ui/Cart.jsx", "/cart"),
        ("ui/Help.jsx", "/help"),
        ("ui/Me.jsx", "/me"),
        ("go/show.go", "/go"),
    ];
    for (path, route) in expected {
        assert_eq!(served(&map, path), [route], "{path}");
    }
}

#[test]
fn a_pages_folder_routes_only_under_a_framework_that_says_so() {
    let page = "export default function Cart() {}";
    let files = Files::new(&[
        ("next/package.json", r#"{ "dependencies": { "next": "15" } }"#),
        ("next/src/pages/cart.tsx", page),
        ("plain/package.json", r#"{ "dependencies": { "react": "19" } }"#),
        ("plain/src/pages/cart.tsx", page),
    ]);
    let map = files.map();
    assert_eq!(served(&map, "next/src/pages/cart.tsx"), ["/cart"]);
    assert_eq!(map.routes().len(), 1);
    assert_eq!(map.facts("next/src/pages/cart.tsx").unwrap().routes.len(), 1);
    assert_eq!(map.facts("plain/src/pages/cart.tsx").unwrap().routes, []);
}

#[test]
fn users_of_selectors_and_urls() {
    let files = Files::new(&[
        (
            "e2e/pay.js",
            "page.getByLabel('PAY NOW');\npage.locator('#pay');\npage.goto('/shop/orders/7');",
        ),
        ("objects/pay.js", "import '@playwright/test';\npage.locator('#pay');"),
        ("src/pay.js", "document.querySelector('#pay'); fetch(`/orders/${id}`); fetch('/orders');"),
    ]);
    let map = files.map();
    assert_eq!(map.selector_users(SelectorKind::Text, "Pay now"), [("e2e/pay.js", 1)]);
    assert_eq!(
        map.selector_users(SelectorKind::Id, "pay"),
        [("e2e/pay.js", 2), ("objects/pay.js", 2)]
    );
    assert_eq!(map.selector_users(SelectorKind::TestId, "pay"), []);
    assert_eq!(map.url_users("/orders/:id"), [("e2e/pay.js", 3), ("src/pay.js", 1)]);
}
