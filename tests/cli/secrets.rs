//! A secret's value stays out of all that leaves a review, and masking changes no result.

use serde_json::Value;

use crate::world::*;

const VALUE: &str = "Ty6Hs1Kw83Bn5Rq0Zf4X";
const OTHER_VALUE: &str = "Mc9Ue2Ga71Lv4Dj8Pw3S";
const PRINTS_ONE: &str = "export const pick = (a, b) => a;\n";
const PRINTS_OTHER: &str = "export const pick = (a, b) => b;\n";

/// In the data directory, or in any of `texts`. Half of the value counts as a leak.
#[track_caller]
fn assert_kept_out(world: &World, value: &str, texts: &[&str]) {
    let stored = files_below(&world.path("data"));
    let stored =
        stored.iter().map(|(path, bytes)| (path.to_string_lossy(), String::from_utf8_lossy(bytes)));
    let given = texts.iter().map(|text| ("the output".into(), (*text).into()));
    let (start, end) = value.split_at(value.len() / 2);
    for (place, text) in stored.chain(given) {
        assert!(!text.contains(start) && !text.contains(end), "{place} has {value}");
    }
}

/// A change that makes `pick` give its second argument, under one test with this body.
fn review_with_test(world: &World, title: &str, body: &str, files: &[(&str, &str)]) -> Value {
    let body = format!("const {{ pick }} = await import('../src/pick.js'); {body}");
    let files = [files, &[("src/pick.js", PRINTS_ONE)]].concat();
    world.cart(&[(title, &body)], &files).commit("Pick", &[("src/pick.js", PRINTS_OTHER)]);
    world.tested(&[], 1)
}

#[test]
fn values_of_an_untouched_file_stay_masked_and_apart_in_a_failed_test() {
    let world = World::new();
    let settings = format!("[db]\npassword = {VALUE}\nold_password = {OTHER_VALUE}\n");
    let body = "const [a, b] = fs.readFileSync('db.ini', 'utf8').match(/\\w{20}/g);
        console.log(btoa('shop:' + a), a.slice(0, 12), b.slice(5)); assert.equal(pick(a, b), a)";
    let review = review_with_test(&world, VALUE, body, &[("db.ini", &settings)]);

    assert_eq!(review["tests"][0]["failure"]["blame"], "regression");
    let bug = &review["bugs"][0];
    assert_has(text(&bug["expected"]), "[masked");
    assert_ne!(bug["expected"], bug["actual"]);
    let log = world.run(&["run", "log", text(&review["runId"])]).exits(0).stdout;
    for value in [VALUE, OTHER_VALUE, "HNob3A6VHk2SHMxS3c4M0JuNVJxMFpm"] {
        assert_kept_out(&world, value, &[&review.to_string(), &log]);
    }
}

#[test]
fn a_password_that_is_an_everyday_word_leaves_the_report_whole() {
    let world = World::new();
    let code = "export const password = 'test';\nexport const secret = 'change';\n";
    let body = "assert.equal(pick(1, 2), 1)";
    let review = review_with_test(&world, "a change keeps one", body, &[("src/login.js", code)]);
    assert!(!text(&review["comment"]).contains("masked"), "{}", review["comment"]);
}

#[test]
fn a_value_from_the_tests_block_is_masked_when_a_command_prints_it() {
    let world = World::new();
    let block = format!(
        "tests:\n  env:\n    LICENCE: {VALUE}\n    MAIL_PASS: swordfishing\n  \
         command: echo got $LICENCE and $MAIL_PASS\n"
    );
    world.shop_with(&[(".localdost/review.yml", &block)]);
    let ran = world.run(&["review", "shop", "--format", "json"]);
    let log = world.run(&["run", "log", text(&ran.json()["runId"])]).exits(0).stdout;
    assert_has(&log, "got [masked");
    for value in [VALUE, "swordfishing"] {
        assert_kept_out(&world, value, &[&ran.stdout, &ran.stderr, &log]);
    }
}

#[test]
fn a_value_is_known_again_from_a_warm_cache_and_from_the_environment() {
    let world = World::new();
    let manifest = format!("env:\n  - name: DB_PASSWORD\n    value: {VALUE}\n");
    let shop = world.shop_with(&[("deploy/pod.yaml", &manifest)]);
    let code = format!("export const load = () => fetch('/api/{VALUE}/{OTHER_VALUE}');\n");
    shop.commit(&format!("Use {VALUE}"), &[("src/load.js", &code)]);
    shop.git(&["branch", "-m", &format!("try-{VALUE}")]);
    for _ in 0..2 {
        let mut review =
            world.localdost(&["review", "shop", "--tests", "none", "--format", "json"]);
        let ran = Ran::of(review.env("RATES_API_TOKEN", OTHER_VALUE), b"").exits(0);
        assert_kept_out(&world, VALUE, &[&ran.stdout]);
        assert_kept_out(&world, OTHER_VALUE, &[&ran.stdout]);
    }
}

#[test]
fn a_value_pasted_from_an_ignored_env_file_is_masked() {
    let world = World::new();
    let shop = world.shop_with(&[(".gitignore", ".env*\n")]);
    let code = format!("export const load = () => fetch('/api/{VALUE}/{OTHER_VALUE}');\n");
    shop.commit("Load", &[("src/load.js", &code)]);
    for (path, value) in [("shop/.env", VALUE), ("shop/src/.env.local", OTHER_VALUE)] {
        std::fs::write(world.path(path), format!("API_SECRET={value}\n")).unwrap();
    }
    let review = shop.reviewed(&[]).to_string();
    for value in [VALUE, OTHER_VALUE] {
        assert_kept_out(&world, value, &[&review]);
    }
}

#[test]
fn a_value_that_a_tester_types_later_is_masked() {
    let world = World::new();
    let shop = world.shop();
    shop.commit("Connect", &[("src/db.js", &format!("export const password = '{VALUE}';\n"))]);
    let review = shop.reviewed(&[]);
    let (run, risk) = (text(&review["runId"]), text(&shown_risks(&review)[0]["id"]));
    let reason = format!("We stopped using {VALUE} last year");
    world.run(&["run", "not-a-risk", run, risk, "--reason", &reason]).exits(0);
    let marks = world.run(&["run", "marks", run, "--format", "json"]).exits(0).stdout;
    assert_has(&marks, "We stopped using [masked] last year");
    assert_kept_out(&world, VALUE, &[]);
}

#[test]
fn a_probe_tells_two_passwords_apart_and_shows_neither() {
    let world = World::with_probes();
    let code = |value: &str| format!("def login():\n    return {{'password': '{value}'}}\n");
    let repo = world.repo("cart", &[("desk.py", &code(VALUE))]);
    repo.commit("Rotate", &[("desk.py", &code(OTHER_VALUE))]);
    let review = world.tested(&["--budget", "24"], 0);
    let change = &review["behaviorChanges"][0];
    assert_eq!(change["before"], "{'password': '[masked]'}");
    assert_eq!(change["after"], "{'password': '[masked-2]'}");
    for value in [VALUE, OTHER_VALUE] {
        assert_kept_out(&world, value, &[&review.to_string()]);
    }
}

#[test]
fn an_audit_keeps_a_value_out_of_its_prompts_and_its_files() {
    let world = World::new();
    let code = format!("// TODO: stop sending {VALUE}\nexport const send = () => '{VALUE}';\n");
    world
        .shop_with(&[("db.properties", &format!("db.password={VALUE}\n")), ("src/send.js", &code)]);
    let ran = world.run(&["audit", "project", "shop", "--model", "mock", "--yes"]).exits(0);
    let mut stored = files_below(&world.path("data")).into_iter();
    assert!(
        stored.any(|(_, bytes)| String::from_utf8_lossy(&bytes).contains("stop sending [masked"))
    );
    assert_kept_out(&world, VALUE, &[&ran.stdout, &ran.stderr]);
}

#[test]
fn files_that_differ_only_by_a_token_in_their_names_stay_two_files() {
    let world = World::new();
    let shop = world.shop();
    let paths = [VALUE, OTHER_VALUE].map(|value| format!("src/ghp_{value}{value}/index.js"));
    shop.commit("Add", &[(&paths[0], PRINTS_ONE), (&paths[1], PRINTS_OTHER)]);
    let review = shop.reviewed(&[]);
    let files = each(&review["files"], "path");
    for path in ["src/[masked]/index.js", "src/[masked-2]/index.js"] {
        assert!(files.contains(&path), "{files:?}");
    }
    assert_kept_out(&world, VALUE, &[&review.to_string()]);
}

#[test]
fn the_password_of_an_apps_address_is_not_stored() {
    let world = World::new();
    world.shop();
    let url = format!("http://qa:{VALUE}@127.0.0.1:9/");
    let review = world.review(&["shop", "--app-url", &url, "--format", "json"]).exits(0).json();
    assert_eq!(review["testOptions"]["appUrl"], "http://qa:[masked]@127.0.0.1:9/");

    let again = ["run", "again", text(&review["runId"])];
    let add = ["dot", "add", "shop", "--tests", "none", "--app-url", &url];
    world.run(&again).refuses("was not stored", "LOCALDOST_APP_URL");
    world.run(&add).refuses("only a keyring may keep", "LOCALDOST_APP_URL");
    for args in [&again[..], &add] {
        let ran = Ran::of(world.localdost(args).env("LOCALDOST_APP_URL", &url), b"").exits(0);
        assert_kept_out(&world, VALUE, &[&ran.stdout, &ran.stderr]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_dot_keeps_the_password_of_its_app_in_the_keyring() {
    let world = World::new();
    let (shop, keyring) = (world.shop(), crate::keys::Keyring::start(&world));
    let run = |args: &[&str]| keyring.run(world.localdost(args), "");
    let url = format!("http://qa:{VALUE}@127.0.0.1:9/");
    run(&["dot", "add", "shop", "--name", "Shop", "--tests", "none", "--app-url", &url]).exits(0);
    // As a form does, which sends back what it was shown.
    run(&["dot", "edit", "Shop", "--app-url", "http://qa:[masked]@127.0.0.1:9/"]).exits(0);

    // Only the keyring can tell this process that the value is a secret.
    shop.commit("Note it", &[("src/note.js", &format!("export const note = '{VALUE}';\n"))]);
    let checked = run(&["dot", "check", "Shop"]).exits(0);
    assert_kept_out(&world, VALUE, &[&checked.stdout, &checked.stderr]);
}
