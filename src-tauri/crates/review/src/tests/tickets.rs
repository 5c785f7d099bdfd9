use localdost_domain::{Review, Ticket};

use super::{Files, Setup};

fn review_with(body: &str, files: Files<'_>) -> Review {
    let (key, title, url) = ("SHOP-12".into(), "Free shipping".into(), String::new());
    Setup { tickets: vec![Ticket { key, title, body: body.into(), url }], ..Setup::default() }
        .review(files)
}

const SHIPPING: Files<'_> = &[
    (
        "src/shipping.js",
        " export function shipping(total) {\n\
         -  return total >= 50 ? \"Ships free\" : \"Paid\";\n\
         +  return total >= 75 ? \"Free delivery\" : \"Paid\";\n }",
    ),
    (
        "test/shipping.test.js",
        " import { shipping } from \"../src/shipping.js\";\n \
         test(\"a big order\", () => expect(shipping(900)).toBe(\"Ships free\"));\n \
         test(\"the limit\", () => expect(shipping(50)).not.toBe(\"Paid\"));\n \
         test(\"a small order\", () => expect(shipping(5)).toBe(\"Paid\"));",
    ),
];

#[test]
fn a_test_is_to_be_updated_when_a_ticket_changes_its_value_or_names_it() {
    let to_update = |body: &str| -> Vec<String> {
        let tests =
            review_with(body, SHIPPING).tests_at_risk.into_iter().filter(|it| it.needs_update);
        tests.map(|test| test.title.unwrap_or(test.file)).collect()
    };
    assert_eq!(to_update("Rename “Ships free”, and keep \"Paid\"."), ["a big order"]);
    assert_eq!(to_update("Raise the limit from $50 to $75."), ["the limit"]);
    assert_eq!(to_update("The test \"a small order\" needs a new case."), ["a small order"]);
    assert_eq!(to_update("Update shipping.test.js too."), ["test/shipping.test.js"]);
    assert_eq!(to_update("Go from 50 to 60 later. A big order ships free."), [""; 0]);
}

#[test]
fn a_ticket_can_say_that_a_change_is_on_purpose() {
    let routes = " import express from \"express\";\n const app = express();\n\
                  -app.get(\"/api/legacy-cart\", (request, response) => response.json([]));\n \
                  app.get(\"/api/cart\", (request, response) => response.json([]));";
    let on_purpose = |body| review_with(body, &[("src/server.js", routes)]).checks[0].on_purpose;
    assert!(on_purpose("Take /api/legacy-cart away."));
    assert!(!on_purpose("Tidy the server."));
}
