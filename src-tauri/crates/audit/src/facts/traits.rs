//! What a file deals with, by the words of its path and by its text.

use std::{collections::BTreeSet, sync::LazyLock};

use localdost_codemap::Route;
use localdost_domain::{FileClass, file_name, words};
use localdost_secrets::secrets_in_file;
use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Trait {
    Api,
    Auth,
    Concurrency,
    Config,
    Database,
    Dependencies,
    Deploy,
    Entry,
    Files,
    /// It takes what a stranger sends.
    Input,
    Loops,
    Migration,
    Money,
    PersonalData,
    Secrets,
    Serialization,
    Service,
    Shell,
    Ui,
}

/// For product code: words of the path, and a pattern for the text.
const SIGNS: [(Trait, &str, &str); 16] = [
    (
        Trait::Api,
        "api routes route router routers controller controllers handler handlers endpoints middleware serializers openapi graphql grpc",
        r"@(Rest)?Controller|APIRouter|Blueprint\(|express\.Router|urlpatterns|Route::(get|post)",
    ),
    (
        Trait::Auth,
        "auth authn authz login logout session sessions oauth jwt permission permissions rbac acl password tenant",
        r"(?i)authenticat|authoriz|jwt|bcrypt|is_?admin|has_?permission|csrf|login_required",
    ),
    (
        Trait::Concurrency,
        "pool lock locks",
        r"Promise\.(all|race)|asyncio\.|[Tt]hread|go func|Mutex|setInterval|tokio::spawn|ExecutorService|await |\.await",
    ),
    (Trait::Config, "config configs settings env", r"process\.env|os\.environ|[Gg]etenv|env::var"),
    (
        Trait::Database,
        "db database repository repositories dao orm sql prisma seeders migrations",
        r#"SELECT .{1,200} FROM |INSERT INTO |UPDATE [a-z_"`]+ SET |DELETE FROM |CREATE TABLE |mongoose|sequelize|typeorm|knex|sqlalchemy|peewee|django\.db|database/sql|gorm\.|sqlx|rusqlite|diesel::|@Entity|Eloquent|ActiveRecord|PrismaClient"#,
    ),
    (
        Trait::Entry,
        "main cli server wsgi asgi",
        r#"__name__ == .__main__|(?m)^(func|fn|async fn) main\(|static void main\(|\.listen\(|exports\.handler|def lambda_handler"#,
    ),
    (
        Trait::Files,
        "upload uploads storage",
        r"readFile|writeFile|createReadStream|[ (=]open\(|os\.(Open|Create|ReadFile)|fs::|FileInputStream|file_get_contents|send_file",
    ),
    (
        Trait::Input,
        "webhook webhooks validation validator validators forms parser",
        r"req(uest)?\.(body|query|params|args|form|json|files|GET|POST|headers)|\$_(GET|POST)|@Request(Body|Param)|\.(FormValue|PathParam|Param|Bind)\(|innerHTML|dangerouslySet",
    ),
    (Trait::Loops, "", r"(?m)^[ \t]*(for|while|loop)[ (]|\.(forEach|map|filter|reduce)\("),
    (
        Trait::Money,
        "payment payments billing checkout invoice invoices refund wallet price pricing cart",
        r"(?i)stripe|paypal|refund|invoice|unit_?price|currency",
    ),
    (
        Trait::PersonalData,
        "user users profile customer customers account accounts",
        r"(?i)date_?of_?birth|phone_?number|social_?security|passport_?number|(first|last)_?name|email_?address",
    ),
    (
        Trait::Secrets,
        "secret secrets credentials crypto keys token tokens",
        r"(?i)api_?key|secret|private_?key|createCipher|hashlib|hmac|crypto[./]",
    ),
    (
        Trait::Serialization,
        "serializer serializers codec templates",
        r"JSON\.parse|json\.loads?\(|pickle\.|yaml\.load|[Uu]nmarshal|unserialize|ObjectInputStream|from_str\(|eval\(|importlib",
    ),
    (
        Trait::Service,
        "backend server service services job jobs worker workers queue queues tasks cron scheduler consumers adapters integrations",
        r"celery|bullmq|@Scheduled|@Service|sidekiq",
    ),
    (
        Trait::Shell,
        "",
        r"child_process|subprocess|os\.system|os/exec|process::Command|shell_exec|Runtime\.getRuntime",
    ),
    (
        Trait::Ui,
        "frontend components hooks composables",
        r"use(State|Effect)\(|document\.(querySelector|getElementById)",
    ),
];

const MANIFESTS: &str = "package.json cargo.toml go.mod pyproject.toml setup.py pipfile pom.xml \
    gemfile composer.json build.gradle build.gradle.kts .npmrc";
const DEPLOY_WORDS: &str = "workflows dockerfile docker compose helm k8s kubernetes deploy terraform \
    tf jenkinsfile procfile circleci gitlab travis ci release makefile";

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    SIGNS.iter().map(|(.., text)| Regex::new(text).expect("a valid pattern")).collect()
});

pub(super) fn of(path: &str, class: FileClass, text: &str, routes: &[&Route]) -> BTreeSet<Trait> {
    let parts: Vec<String> = words::parts(path).map(str::to_lowercase).collect();
    let lower = path.to_lowercase();
    let is_named = |all: &str| {
        let mut folders = lower.split(['/', '.']);
        all.split(' ').any(|word| parts.iter().any(|it| it == word))
            || folders.any(|folder| !folder.is_empty() && all.split(' ').any(|it| it == folder))
    };
    let (name, is_setup) =
        (file_name(&lower), matches!(class, FileClass::Build | FileClass::Config));
    let is_manifest = MANIFESTS.split(' ').any(|it| it == name) || name.starts_with("requirements");
    let by_kind = [
        (Trait::Dependencies, is_manifest),
        (Trait::Deploy, is_setup && is_named(DEPLOY_WORDS)),
        (
            Trait::Config,
            name.starts_with(".env")
                || class == FileClass::Config && is_named("config settings application"),
        ),
        (Trait::Secrets, class != FileClass::Docs && !secrets_in_file(path, text).is_empty()),
        (Trait::Api, class == FileClass::Config && is_named("openapi swagger")),
        (Trait::Migration, class == FileClass::Migration),
        (Trait::Database, class == FileClass::Migration),
        (Trait::Ui, class == FileClass::Ui),
        (Trait::Entry, !routes.is_empty()),
    ];
    let mut traits: BTreeSet<_> =
        by_kind.into_iter().filter_map(|(it, has)| has.then_some(it)).collect();
    if routes.iter().any(|route| !route.page) {
        traits.extend([Trait::Api, Trait::Input, Trait::Service]);
    }
    if class.is_product_code() {
        let signs = SIGNS.iter().zip(&*PATTERNS);
        let found =
            signs.filter(|((_, words, _), pattern)| is_named(words) || pattern.is_match(text));
        traits.extend(found.map(|((it, ..), _)| *it));
    }
    traits
}
