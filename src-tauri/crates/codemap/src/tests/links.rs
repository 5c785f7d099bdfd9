use super::*;

/// The first file must import exactly the files marked with `+`.
#[track_caller]
fn assert_links(files: &[(&str, &str)]) {
    let mut expected: Vec<&str> =
        files.iter().filter_map(|(path, _)| path.strip_prefix('+')).collect();
    expected.sort_unstable();
    let plain: Vec<_> =
        files.iter().map(|&(path, text)| (path.trim_start_matches('+'), text)).collect();
    assert_eq!(Files::new(&plain).map().imports(plain[0].0), expected);
}

#[test]
fn javascript_relative_imports_survive_a_broken_tsconfig() {
    assert_links(&[
        (
            "src/a.ts",
            "import './b.js'; export * from './c'; require('../d'); import('./E.vue');
            import './a.css?inline'; import 'react'; import '../../out'; // import './f'",
        ),
        ("tsconfig.json", "{ broken"),
        ("+src/b.ts", ""),
        ("+src/c/index.tsx", ""),
        ("+d.json", "{}"),
        ("+src/E.vue", ""),
        ("+src/a.css", ""),
        ("src/f.ts", ""),
        ("src/react.ts", ""),
        ("out.ts", ""),
    ]);
}

#[test]
fn tsconfig_paths_survive_a_missing_base() {
    assert_links(&[
        ("web/src/a.ts", "import '@shop/cart.js'; import 'src/tax';"),
        ("web/tsconfig.json", r#"{ "extends": ["@tsconfig/node", "../base"], /* note */ }"#),
        (
            "base.json",
            r#"{ "compilerOptions": { "baseUrl": "web", "paths": { "@shop/*": ["shop/*"] } } }"#,
        ),
        ("+web/shop/cart.ts", ""),
        ("+web/src/tax.ts", ""),
    ]);
    assert_links(&[
        ("src/a.js", "import 'ui/Row';"),
        ("jsconfig.json", r#"{ "compilerOptions": { "baseUrl": "src" } }"#),
        ("+src/ui/Row.jsx", ""),
    ]);
    assert_links(&[
        ("src/a.ts", "import 'ui';"),
        (
            "tsconfig.json",
            r#"{ "files": [], "references": [{ "path": "./app.json" }, { "path": "./gone" }] }"#,
        ),
        (
            "app.json",
            r#"{ "include": ["src"], "compilerOptions": { "paths": { "ui": ["./lib/ui"] } } }"#,
        ),
        ("+lib/ui.ts", ""),
    ]);
}

#[test]
fn workspace_packages_fall_back_to_their_source() {
    assert_links(&[
        (
            "web/a.ts",
            "import '@shop/cart'; import '@shop/cart/tax/vat'; import 'ui'; import '#db'; import '@/b';",
        ),
        ("web/package.json", r##"{ "imports": { "#db": "./src/db.js" } }"##),
        (
            "cart/package.json",
            r#"{ "name": "@shop/cart", "exports": {
            ".": { "import": "./dist/esm/main.js" }, "./tax/*": "./dist/rates/*.js" } }"#,
        ),
        ("ui/package.json", r#"{ "name": "ui", "main": "build/bundle.js" }"#),
        ("+cart/src/main.ts", ""),
        ("+cart/src/rates/vat.ts", ""),
        ("+ui/src/index.tsx", ""),
        ("+web/src/db.ts", ""),
        ("+web/src/b.ts", ""),
        ("cart/dist/esm/main.js", ""),
    ]);
}

#[test]
fn python_layouts() {
    assert_links(&[
        (
            "api/tests/test_a.py",
            "import json, helpers\nfrom shop import cart, VERSION\nimport shop.tax.vat as v",
        ),
        ("+api/tests/helpers.py", ""),
        ("+api/src/shop/__init__.py", ""),
        ("+api/src/shop/cart.py", ""),
        ("+api/src/shop/tax/vat.py", ""),
        ("api/src/shop/json.py", ""),
        ("other/shop/__init__.py", ""),
    ]);
    assert_links(&[
        (
            "shop/pay/card.py",
            "from . import fee\nfrom ..cart import *\nimport json\nfrom ..... import x",
        ),
        ("shop/__init__.py", ""),
        ("shop/pay/__init__.py", ""),
        ("+shop/pay/fee.py", ""),
        ("+shop/cart.py", ""),
        ("shop/pay/json.py", ""),
        ("x.py", ""),
    ]);
}

#[test]
fn go_links_only_the_files_whose_names_are_used() {
    assert_links(&[
        (
            "api/main.go",
            "package main\nimport (\"shop.test/api/go-cart\"; \"fmt\")\n\
            func main() { config := cart.New(); config.Total(); serve(Options{limit: 1}) }",
        ),
        ("api/go.mod", "module shop.test/api\n"),
        ("+api/serve.go", "package main\nfunc serve() {}"),
        ("api/config.go", "package main\nvar config, limit int"),
        ("api/serve_test.go", "package main\ntype Options int"),
        ("+api/go-cart/new.go", "package cart\nfunc New() {}"),
        ("+api/go-cart/total.go", "package cart\nfunc (c Cart) Total() {}"),
        ("api/go-cart/other.go", "package cart\nfunc Other() {}"),
    ]);
}

#[test]
fn rust_modules_and_crates() {
    let workspace = [
        ("shop/Cargo.toml", "[package]\nname = \"my-shop\"\n[dependencies]\nname = \"x\""),
        ("shop/src/lib.rs", "pub mod cart; mod tax; mod fee;"),
        (
            "shop/src/cart.rs",
            "mod row; use crate::{tax::{self, Rate}}; fn f() { tax::vat::of(); }
            mod tests { use super::*; fn g() { assert!(crate::fee::of()); } }",
        ),
        ("shop/src/cart/row.rs", "use super::Cart; use std::fmt;"),
        ("shop/src/fee.rs", ""),
        ("shop/src/tax/mod.rs", "pub mod vat;"),
        ("shop/src/tax/vat.rs", ""),
        ("shop/tests/pay.rs", "mod common; use my_shop::cart::Cart;"),
        ("shop/tests/common/mod.rs", ""),
    ];
    let files = Files::new(&workspace);
    let map = files.map();
    assert_eq!(
        map.imports("shop/src/cart.rs"),
        ["shop/src/cart/row.rs", "shop/src/fee.rs", "shop/src/tax/mod.rs", "shop/src/tax/vat.rs"]
    );
    assert_eq!(map.imports("shop/src/cart/row.rs"), ["shop/src/cart.rs"]);
    assert_eq!(map.imports("shop/tests/pay.rs"), ["shop/src/cart.rs", "shop/tests/common/mod.rs"]);
}

#[test]
fn java_imports_wildcards_and_packages() {
    assert_links(&[
        (
            "test/CartTest.java",
            "package shop; import pay.Card; import static tax.Vat.rate; import ui.*;
            class CartTest { Cart cart; Card card; void f() { Row.draw(); } }",
        ),
        ("+main/Cart.java", "package shop; class Cart {}"),
        ("main/Card.java", "package shop; class Card {}"),
        ("+pay/Card.java", "package pay; public class Card {}"),
        ("+tax/Vat.java", "package tax; public class Vat {}"),
        ("+ui/Row.java", "package ui; public class Row {}"),
        ("ui/Unused.java", "package ui; public class Unused {}"),
    ]);
}

#[test]
fn a_test_that_its_tsconfig_excludes_keeps_the_aliases() {
    assert_links(&[
        ("app/ui/src/a.test.ts", "import '@shared/b';"),
        (
            "app/tsconfig.json",
            r#"{ "compilerOptions": { "paths": { "@shared/*": ["./gone/*"] } } }"#,
        ),
        ("app/ui/package.json", "{}"),
        (
            "app/ui/tsconfig.json",
            r#"{ "exclude": ["**/*.test.ts"], "compilerOptions": { "paths": { "@shared/*": ["../shared/*"] } } }"#,
        ),
        ("+app/shared/b.ts", ""),
    ]);
}
