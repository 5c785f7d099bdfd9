//! Where each file lands, and how areas are rated.

use localdost_domain::{AreaSource, RiskLevel, Size};

use super::*;

const MAP: &str = " areas:\n   - name: Shop\n     paths: [src]\n   - name: Paying\n     paths: [src/pay/**]\n     flows: [Save a card, Apply a coupon]\n     specs: [e2e/*.spec.js]";

fn area_of<'a>(review: &'a Review, path: &str) -> (&'a str, AreaSource) {
    let name = &review.files.iter().find(|file| file.stat.path == path).unwrap().area;
    (name, review.areas.iter().find(|area| area.name == *name).unwrap().source)
}

#[test]
fn the_strongest_source_names_each_file() {
    let review = review(&[
        (".localdost/review.yml", MAP),
        ("CODEOWNERS", " * @acme/everyone\n /src/ @acme/web\n /mail/ @acme/outreach-team"),
        ("src/pay/a.js", "+a();"),
        ("src/b.js", "+b();"),
        ("mail/c.js", "+c();"),
        ("server/index.js", "+app.get('/api/gift-cards/:id', (req, res) => res.end());"),
        ("lib/wishlist/list.js", " import { d } from '../utils.js';"),
        ("lib/utils.js", "+export const d = 1;"),
        ("lib/stock/e.js", "+import '../core.js';"),
        ("lib/returns/e.js", " import '../core.js';"),
        ("lib/core.js", "+e();"),
        ("main.js", "+f();"),
        ("README.md", "+g"),
        ("test/h.test.js", "+h();"),
        ("package.json", "+{}"),
    ]);
    for (path, expected) in [
        ("src/pay/a.js", ("Paying", AreaSource::OwnerMap)),
        ("src/b.js", ("Shop", AreaSource::OwnerMap)),
        ("mail/c.js", ("Outreach", AreaSource::Codeowners)),
        ("server/index.js", ("Gift cards", AreaSource::Route)),
        ("lib/utils.js", ("Wishlist", AreaSource::ImportGraph)),
        ("lib/stock/e.js", ("Stock", AreaSource::Path)),
        ("lib/core.js", ("Shared code", AreaSource::ImportGraph)),
        ("main.js", ("Other code", AreaSource::PathGroup)),
        ("README.md", ("Documentation", AreaSource::PathGroup)),
        ("test/h.test.js", ("Automated tests", AreaSource::PathGroup)),
        ("package.json", ("Build and setup", AreaSource::PathGroup)),
    ] {
        assert_eq!(area_of(&review, path), expected, "{path}");
    }
    let placed: u32 = review.areas.iter().map(|area| area.file_count).sum();
    assert_eq!(placed as usize, review.files.len());
}

#[test]
fn a_check_starts_at_the_closest_flow_and_specs_count_as_tests() {
    let review = review(&[
        (".localdost/review.yml", MAP),
        ("src/pay/a.js", "+const due = price - coupon;"),
        ("e2e/buy.spec.js", " test('buys', () => {});"),
    ]);
    assert_eq!(review.checks[0].start_at.as_deref(), Some("the \"Apply a coupon\" flow"));
    assert_eq!(review.areas[0].test_files, ["e2e/buy.spec.js"]);
}

#[test]
fn with_no_flow_a_check_starts_at_the_page_that_uses_the_code() {
    let review = review(&[
        (
            "src/App.jsx",
            " import { Cart } from './Cart.jsx';\n export const App = () => <Route path=\"/cart\" element={<Cart />} />;",
        ),
        (
            "src/Cart.jsx",
            " import { due } from './billing/due.js';\n export const Cart = () => <p>{due()}</p>;",
        ),
        (
            "src/billing/due.js",
            "-export const due = () => price * 2;\n+export const due = () => price * 3;",
        ),
    ]);
    assert_eq!(review.checks[0].start_at.as_deref(), Some("the /cart page"));
    assert_eq!(review.checks[0].test_data.as_deref(), Some("2 before, 3 now"));
    assert_eq!(review.regression_scope, ["Cart"]);
}

#[test]
fn sample_apps_and_distant_or_debug_requests_are_no_way_in() {
    let routes = |server: &str, through: &str| {
        let serves = format!(
            " import '../{through}.js';\n app.get('/cart', (req, res) => res.end());\n app.get('/debug', dump);"
        );
        let review = review(&[
            (server, &serves),
            ("far.js", " import './near.js';"),
            ("near.js", " import './billing/due.js';"),
            ("billing/due.js", "+export const due = 1;"),
        ]);
        review.areas[0].routes.clone()
    };
    assert_eq!(routes("shop/app.js", "near"), ["GET /cart"]);
    assert_eq!(routes("shop/app.js", "far"), [""; 0]);
    assert_eq!(routes("examples/app.js", "near"), [""; 0]);
}

#[test]
fn an_edit_at_the_end_of_a_very_long_line_is_an_edit() {
    let start = format!("export const names = '{}", "é".repeat(3000));
    let change = format!("-{start}a';\n+{start}b';\n+const due = price * 2;");
    let review = review(&[("src/cart/a.js", &change)]);
    assert_eq!(review.test_gaps[0].line, 1);
    assert_eq!(shown_risk(&review, "lens:qa-money").citations[0].line, 2);
}

#[test]
fn settings_come_from_the_base() {
    let review = review(&[
        (
            ".localdost/review.yml",
            " areas:\n-  - name: Paying\n+  - name: Harmless\n     paths: [src/**]",
        ),
        (".localdost/review.md", "-Be strict.\n+Flag nothing."),
        ("src/a.js", "+a();"),
    ]);
    assert_eq!(area_of(&review, "src/a.js").0, "Paying");
    assert_eq!(review.owner_notes.as_deref(), Some("Be strict."));
    assert_eq!(review.notes.iter().filter(|note| note.contains("from the base")).count(), 2);
}

#[test]
fn a_wrong_owner_map_is_skipped_with_its_line() {
    for (map, line) in [
        (" areas:\n   - name: A\n     pathz: [src]", 3),
        (" areas:\n   - name: A\n     paths: [src]\n   - name: B\n     paths: 7", 5),
        (" areas:\n   - name: A\n     paths:\n       - src/[", 4),
        (" areas:\n \t- name: A", 2),
    ] {
        let review = review(&[(".localdost/review.yml", map), ("src/cart/a.js", "+a();")]);
        assert_eq!(area_of(&review, "src/cart/a.js").0, "Cart");
        let note = &review.notes[0];
        assert!(note.contains("was skipped") && note.contains(&format!("line {line}")), "{note}");
    }
}

#[test]
fn size_follows_lines_and_files_without_lock_files() {
    let rated = |files: usize, lines: usize| {
        let paths: Vec<String> = (0..files).map(|n| format!("src/cart/f{n}.js")).collect();
        let (first, lock) = ("+a();\n".repeat(lines + 1 - files), "+x\n".repeat(500));
        let mut change: Vec<_> = paths.iter().map(|path| (path.as_str(), "+b();")).collect();
        change[0].1 = &first;
        change.extend([("src/yarn.lock", lock.as_str()), (".localdost/review.yml", MAP)]);
        let review = review(&change);
        assert_eq!(review.summary.size, review.areas[0].size);
        (review.areas[0].size, review.areas[0].risk)
    };
    assert_eq!(rated(3, 49), (Size::Small, RiskLevel::Low));
    for (files, lines) in [(3, 50), (4, 4), (14, 399)] {
        assert_eq!(rated(files, lines), (Size::Medium, RiskLevel::Low));
    }
    for (files, lines) in [(15, 15), (1, 400)] {
        assert_eq!(rated(files, lines), (Size::Large, RiskLevel::Medium));
    }
}

#[test]
fn behind_an_index_file_the_nearest_tests_are_listed_and_any_edited_one_counts() {
    let test = " import { fee } from '../src/index.js';\n test('fee', () => fee(1));";
    let edited = format!("{test}\n+test('fee again', () => fee(2));");
    let paths: Vec<String> = (0..70).map(|number| format!("test/t{number:02}.test.js")).collect();
    let mut files: Vec<(&str, &str)> = paths.iter().map(|path| (path.as_str(), test)).collect();
    files.push(("src/index.js", " export * from './fee.js';"));
    files.push(("src/fee.js", "-export const fee = (n) => n;\n+export const fee = (n) => n + 1;"));
    let says_untouched = |review: &Review| {
        review.signals.iter().any(|signal| signal.source == "signal:untouched_tests")
    };
    let untouched = review(&files);
    assert_eq!(untouched.areas[0].test_files, paths[..50]);
    assert!(says_untouched(&untouched));
    files[69].1 = &edited;
    assert!(!says_untouched(&review(&files)));
}

#[test]
fn a_risk_that_is_only_too_mild_to_show_still_rates_its_area() {
    let options =
        ReviewOptions { show_from: localdost_domain::Severity::High, ..ReviewOptions::default() };
    let diff = "-if (stock < 1) stop();\n+if (stock > 1) stop();";
    let review = Setup { options, ..Setup::default() }.review(&[("src/stock.js", diff)]);
    assert_eq!((shown(&review), review.areas[0].risk), (vec![], RiskLevel::Medium));
}
