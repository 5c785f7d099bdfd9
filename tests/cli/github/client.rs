//! The client by itself, against the fake.

use localdost_connect::{
    fault::FaultKind,
    github::{Credentials, Github, needs},
};
use localdost_domain::GithubConnection;
use serde_json::{Value, json};

use super::fake::*;
use crate::world::*;

pub fn client(fake: &FakeGithub, credentials: Credentials) -> Github {
    let connection = GithubConnection::to(&fake.url).unwrap();
    Github::new(&connection, credentials, fake.repo_url().parse().unwrap())
}

fn comment(github: &Github) -> Result<Value, FaultKind> {
    let body = json!({ "body": "Hello" });
    github.post("issues/1/comments", &body, needs::PULLS_WRITE).map_err(|fault| fault.kind)
}

#[test]
fn lists_are_paged_and_an_unchanged_one_is_not_sent_again() {
    let world = World::new();
    let fake = world.github();
    fake.push(&world.shop(), 1);
    let github = client(&fake, Credentials::Token(TOKEN.into()));
    (0..5).for_each(|_| drop(comment(&github).unwrap()));
    let all: Vec<Value> =
        github.get_all("issues/1/comments?per_page=2", needs::PULLS_READ).unwrap();
    assert_eq!((all.len(), fake.all("comments").len()), (5, 5));

    let pulls = |etag| github.get_if_changed("pulls", etag, needs::PULLS_READ).unwrap();
    let first = pulls(None).unwrap();
    assert_eq!(first.rows::<Value>().unwrap()[0]["number"], 1);
    assert!(pulls(first.header("etag")).is_none());
}

#[test]
fn each_fault_has_its_kind_and_a_spent_limit_stops_all_calls() {
    let world = World::new();
    let fake = world.github();
    let github = client(&fake, Credentials::Token(TOKEN.into()));
    fake.control("fault", json!({ "match": "^POST", "cut": "after" }));
    assert!(matches!(comment(&github), Err(FaultKind::OutcomeUnknown { .. })));

    fake.control("set", json!({ "denied": ["pull_requests:write"] }));
    assert_eq!(comment(&github), Err(FaultKind::MissingPermission(needs::PULLS_WRITE.into())));

    let link = json!({ "link": "<http://127.0.0.1:1/next>; rel=\"next\"" });
    fake.control("fault", json!({ "match": "^GET", "status": 200, "headers": link, "body": [] }));
    let elsewhere = github.get_all::<Value>("pulls", needs::PULLS_READ).unwrap_err();
    assert_has(&elsewhere.to_string(), "would leave");

    // Under a name of its own: a later test's fake may get this port, and must not find it spent.
    let api_url = format!("{}/spent", fake.url);
    let connection = GithubConnection { api_url, ..GithubConnection::to(&fake.url).unwrap() };
    let spent = Github::new(&connection, Credentials::None, github.repo.clone());
    let limit = json!({ "match": "^POST", "status": 403, "headers": { "retry-after": "600" } });
    fake.control("fault", limit);
    for _ in 0..2 {
        assert!(matches!(comment(&spent), Err(FaultKind::RateLimited { .. })));
    }
    assert_eq!(fake.answers_to("POST /spent"), [403]);
}

#[test]
fn an_app_buys_one_token_and_another_when_that_is_revoked() {
    let world = World::new();
    let fake = world.github();
    let app = fake.control("addApp", Value::Null);
    let (id, private_key) = (app["id"].as_u64().unwrap(), text(&app["privateKey"]).into());
    let github = client(&fake, Credentials::App { id, private_key });
    for _ in 0..2 {
        assert_eq!(comment(&github).unwrap()["user"]["login"], "qa-dot[bot]");
    }
    fake.control("set", json!({ "tokens": {} }));
    comment(&github).unwrap();
    assert_eq!(fake.answers_to("POST /app/installations"), [201, 201]);
}

#[test]
fn the_fake_refuses_what_the_schemas_refuse() {
    let world = World::new();
    let fake = world.github();
    let github = client(&fake, Credentials::Token(TOKEN.into()));
    let status = |body| github.post::<Value>("statuses/abc", &body, needs::STATUSES_WRITE);
    let query = |text| github.graphql::<Value>(text, json!({}), needs::PULLS_READ);
    status(json!({ "state": "success" })).unwrap();
    query("{ node(id: \"x\") { id } }").unwrap();
    for refused in [
        status(json!({ "state": "neutral" })),
        status(json!({ "state": "success", "descripton": "" })),
        github.get("pulls?sort=newest", needs::PULLS_READ),
        query("{ node(id: \"x\") { nothing } }"),
    ] {
        assert_eq!(refused.unwrap_err().status(), Some(422));
    }
    assert_eq!(list(&fake.state()["violations"]).len(), 4);
    fake.control("set", json!({ "violations": [] }));
}
