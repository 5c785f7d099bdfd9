//! A dot's settings: from flags and a file, and as text.

use std::{fs, path::Path, path::PathBuf};

use localdost_app::{expand_home, patch_settings};
use localdost_domain::{ActionKind, DotSettings, Error, Result, Tracker};
use serde_json::{Map, Value, json};

use crate::args::SettingsArgs;

pub const NONE: &str = "none";
const KINDS: [ActionKind; 5] = [
    ActionKind::FileDefect,
    ActionKind::IssueCreate,
    ActionKind::TicketComment,
    ActionKind::RunUntrusted,
    ActionKind::PostReport,
];

/// With no repo named anywhere, it is the current folder.
pub fn changed(old: &DotSettings, repos: &[PathBuf], args: &SettingsArgs) -> Result<DotSettings> {
    let file = args.settings.as_deref().map(read).transpose()?.unwrap_or_default();
    let chosen =
        file.get("rules").map(|rules| rules["postReport"].clone()).filter(|it| !it.is_null());
    let from_file = patch_settings(old, file)?;
    let mut patch = from_flags(args);
    // Said again, or a GitHub repo among the arguments would turn it to Ask.
    if let Some(chosen) = chosen.filter(|_| args.rules.post_report.is_none()) {
        patch.entry("rules").or_insert(Value::Null)["postReport"] = chosen;
    }
    if !repos.is_empty() {
        patch.insert("repos".into(), repos.iter().map(|repo| absolute(repo)).collect());
    } else if from_file.repos.is_empty() {
        patch.insert("repos".into(), json!([absolute(Path::new("."))]));
    }
    let mut settings = patch_settings(&from_file, patch)?;
    settings.tracker = crate::tracker_flags::changed(settings.tracker, &args.tracker)?;
    if let Some(base) = &args.base {
        settings.repos.iter_mut().for_each(|repo| repo.base = Some(base.clone()));
    }
    if let Some(branch) = &args.tests_repo_branch {
        let tests_repo = settings.tests_repo.as_mut().ok_or_else(|| {
            Error::bad_input(
                "--tests-repo-branch needs a Tests repo.",
                "Name one with --tests-repo.",
            )
        })?;
        tests_repo.branch = Some(branch.clone());
    }
    Ok(settings)
}

fn from_flags(args: &SettingsArgs) -> Map<String, Value> {
    let or_none = |text: &String| if text == NONE { Value::Null } else { json!(text) };
    let tests_repo = |path: &PathBuf| match path.to_str() {
        Some(NONE) => Value::Null,
        _ => json!({ "path": absolute(path) }),
    };
    let rules = &args.rules;
    let (model, reviewer) = (&args.model, &args.reviewer);
    let or_reset = |given: Option<Value>| given.or(args.reset_model.then_some(Value::Null));
    let flags = [
        ("name", args.name.clone().map(Value::from)),
        ("testsRepo", args.tests_repo.as_ref().map(tests_repo)),
        ("adoptCi", args.adopt_ci.map(Value::from)),
        ("demoMode", args.demo_mode.map(Value::from)),
        ("tests.scope", args.tests.map(|scope| json!(scope))),
        ("tests.budgetSeconds", args.budget.map(Value::from)),
        ("tests.allowNetwork", args.allow_network.map(Value::from)),
        ("tests.appUrl", args.app_url.as_ref().map(or_none)),
        ("review.blockOn", args.block_on.as_ref().map(or_none)),
        ("review.showFrom", args.show_from.clone().map(Value::from)),
        ("review.minConfidence", args.min_confidence.map(Value::from)),
        ("review.model", or_reset(model.model.clone().map(Value::from))),
        ("review.modelUrl", or_reset(model.model_url.as_ref().map(or_none))),
        ("review.contextTokens", or_reset(model.context_tokens.map(Value::from))),
        ("review.maxTokens", or_reset(reviewer.max_tokens.map(Value::from))),
        ("review.maxPromptKb", reviewer.max_prompt_kb.map(Value::from)),
        ("review.toolMode", reviewer.tool_mode.map(|mode| json!(mode))),
        ("review.verify", reviewer.no_verify.map(|skip| json!(!skip))),
        ("rules.fileDefect", rules.file_defect.map(|rule| json!(rule))),
        ("rules.issueCreate", rules.issue_create.map(|rule| json!(rule))),
        ("rules.ticketComment", rules.ticket_comment.map(|rule| json!(rule))),
        ("rules.runUntrusted", rules.run_untrusted.map(|rule| json!(rule))),
        ("rules.postReport", rules.post_report.map(|rule| json!(rule))),
    ];
    let mut patch = Map::new();
    for (name, value) in flags.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        match name.split_once('.') {
            Some((group, key)) => patch.entry(group).or_insert(Value::Null)[key] = value,
            None => patch.extend([(name.to_owned(), value)]),
        }
    }
    patch
}

fn read(path: &Path) -> Result<Map<String, Value>> {
    let unusable = |cause: String| {
        Error::bad_input(
            format!("The settings in {} could not be read: {cause}.", path.display()),
            "Give --settings a JSON object, such as `localdost dot show --format json` prints.",
        )
    };
    let bytes = fs::read(path).map_err(|error| unusable(error.to_string()))?;
    serde_json::from_str(&localdost_domain::decode_text(&bytes))
        .map_err(|error| unusable(error.to_string()))
}

/// The dot is watched from other folders later.
pub fn absolute(path: &Path) -> String {
    if let Some(address) = path.to_str().filter(|it| it.contains("://")) {
        return address.to_owned();
    }
    let path = expand_home(path);
    std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned()
}

/// Each setting's name and value.
pub fn rows(settings: &DotSettings) -> Vec<[String; 2]> {
    let row = |name: &str, value: String| [name.to_owned(), value];
    let word = |value: Value| value.as_str().unwrap_or(NONE).to_owned();
    let on_branch = |path: &str, branch: &Option<String>| match branch {
        Some(branch) => format!("{path} ({branch})"),
        None => path.to_owned(),
    };
    let (review, tests) = (&settings.review, &settings.tests);
    let mut rows: Vec<_> = settings
        .repos
        .iter()
        .map(|repo| row("Repo", on_branch(&repo.place(), &repo.base)))
        .collect();
    let reviewer = format!(
        "shows from {} and confidence {}, blocks on {}",
        word(json!(review.show_from)),
        review.min_confidence,
        word(json!(review.block_on))
    );
    rows.push(row("Change reviewer", if review.enabled { reviewer } else { "off".into() }));
    rows.extend(review.model.as_ref().map(|spec| {
        let at = review.model_url.as_ref().map(|url| format!(" at {url}"));
        let limit = review.max_tokens.map(|most| format!(", at most {most} tokens for each run"));
        row("Model", format!("{spec}{}{}", at.unwrap_or_default(), limit.unwrap_or_default()))
    }));
    let network = if tests.allow_network { "with" } else { "without" };
    rows.push(row("Tests", format!("{}, {network} the network", word(json!(tests.scope)))));
    rows.push(row("Budget", format!("{} seconds", tests.budget_seconds)));
    rows.extend(tests.app_url.clone().map(|url| row("App", url)));
    rows.extend(settings.adopt_ci.then(|| row("CI", "adopts the result of its workflow".into())));
    let tests_repo = settings.tests_repo.as_ref();
    rows.extend(tests_repo.map(|repo| row("Tests repo", on_branch(&repo.path, &repo.branch))));
    rows.push(match &settings.tracker {
        Tracker::None if settings.repos.iter().any(|repo| repo.github.is_some()) => {
            row("Tracker", "none: a GitHub repo's defects become its issues".into())
        }
        Tracker::None => row("Tracker", "none: approved defects stay in the app".into()),
        Tracker::Folder { path } => row("Tracker", format!("the folder {path}")),
        service => row("Tracker", service.place().unwrap_or_default()),
    });
    rows.extend(settings.demo_mode.then(|| row("Demo mode", "nothing is filed or posted".into())));
    rows.extend(KINDS.map(|kind| row(kind.label(), word(json!(settings.rules.of(kind))))));
    rows
}
