//! What a file is for, judged by its path alone.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileClass {
    Source,
    /// Source that draws a screen: components and templates.
    Ui,
    Style,
    Migration,
    /// Settings and data that the product reads.
    Config,
    /// Tests, with their helpers, fixtures and snapshots.
    Test,
    TestConfig,
    /// Manifests, build scripts, CI and tool settings.
    Build,
    Lock,
    /// Build output, generated and vendored code.
    Generated,
    Docs,
    /// Pictures, fonts and whatever else is not code.
    Asset,
}

impl FileClass {
    pub fn of(path: &str) -> Self {
        let file = FileName::new(path);
        match () {
            () if file.is_lock() => Self::Lock,
            () if file.is_generated() => Self::Generated,
            () if file.is_test_config() => Self::TestConfig,
            () if file.is_test() => Self::Test,
            () if file.is_build() => Self::Build,
            () if file.is_docs() => Self::Docs,
            () if file.is_migration() => Self::Migration,
            () if file.has_extension(UI) || file.name.ends_with(".blade.php") => Self::Ui,
            () if file.has_extension("css scss sass less styl") => Self::Style,
            () if file.has_extension(SOURCE) => Self::Source,
            () if file.has_extension(CONFIG) || file.name.starts_with(".env") => Self::Config,
            () => Self::Asset,
        }
    }

    /// Code that runs for users.
    pub fn is_product_code(self) -> bool {
        matches!(self, Self::Source | Self::Ui | Self::Migration)
    }

    /// Lock files and build output add nothing to a change's size.
    pub fn counts_toward_size(self) -> bool {
        !matches!(self, Self::Lock | Self::Generated)
    }
}

/// What follows the last `/`.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What stands before the last `/`, which is nothing for a file at the root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folder itself, then those above it, up to the root.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| parent(it)))
}

/// Whether the probes have an engine for the file.
pub fn can_probe(path: &str) -> bool {
    ["py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"].contains(&extension(path))
}

/// What follows the last `.` of the file's name, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

const UI: &str = "tsx jsx vue svelte astro html htm hbs ejs erb pug twig jinja jinja2 j2 njk \
    liquid cshtml razor jsp haml slim tmpl gohtml";
const SOURCE: &str = "ts mts cts js mjs cjs py pyi go rs java kt kts scala groovy cs fs vb php rb \
    swift m mm c h cc cpp cxx hpp dart ex exs erl clj lua pl pm r jl hs ml zig sql graphql gql \
    proto sh bash zsh ps1 sol";
const CONFIG: &str = "json jsonc json5 yml yaml toml ini cfg conf properties xml env po plist";

fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

struct FileName<'a> {
    /// The name as written, up to its first `.`.
    stem: &'a str,
    /// These two are lower case.
    name: String,
    folder: String,
}

impl<'a> FileName<'a> {
    fn new(path: &'a str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Self {
            stem: name.split('.').next().unwrap_or(name),
            name: name.to_ascii_lowercase(),
            folder: folder.to_ascii_lowercase(),
        }
    }

    fn has_extension(&self, list: &str) -> bool {
        among(extension(&self.name), list)
    }

    fn is_code(&self) -> bool {
        self.has_extension(SOURCE) || self.has_extension(UI)
    }

    fn under(&self, folders: &str) -> bool {
        self.folder.split('/').any(|folder| among(folder, folders))
    }

    /// For names such as `build` and `docs`, which inside a source folder name a feature.
    fn under_outside_source(&self, folders: &str) -> bool {
        self.folder
            .split('/')
            .take_while(|folder| !among(folder, "src lib app pkg internal cmd"))
            .any(|folder| among(folder, folders))
    }

    fn ends_with(&self, endings: &str) -> bool {
        endings.split_ascii_whitespace().any(|ending| self.name.ends_with(ending))
    }

    fn starts_with(&self, starts: &str) -> bool {
        starts.split_ascii_whitespace().any(|start| self.name.starts_with(start))
    }

    fn is_lock(&self) -> bool {
        self.ends_with(".lock .lockb .lockfile -lock.json -lock.yaml .lock.json .lock.hcl")
            || among(&self.name, "go.sum go.work.sum npm-shrinkwrap.json package.resolved")
    }

    fn is_generated(&self) -> bool {
        self.under("node_modules __generated__ generated __pycache__ .next")
            || self.under_outside_source("dist build out target vendor third_party coverage")
            || self.ends_with(".min.js .min.css .js.map .css.map .pb.go _pb2.py _pb2_grpc.py")
            || self.ends_with("_generated.go _gen.go .g.dart .designer.cs")
            || self.name.contains(".generated.")
            || self.name.contains(".gen.")
    }

    fn is_test_config(&self) -> bool {
        self.starts_with(
            "jest.config. jest.setup. vitest.config. vitest.workspace. vitest.setup. \
             playwright.config. cypress.config. karma.conf. wdio.conf. .mocharc .nycrc .c8rc \
             ava.config. phpunit.xml",
        ) || among(
            &self.name,
            "pytest.ini tox.ini conftest.py .coveragerc noxfile.py jasmine.json nextest.toml \
             .rspec codecov.yml .codecov.yml testng.xml junit-platform.properties",
        )
    }

    fn is_test(&self) -> bool {
        let in_test_folder = self.under(
            "test tests __tests__ __mocks__ __snapshots__ __fixtures__ e2e cypress testdata \
             androidtest integration-tests integration_tests testutil testutils test-utils \
             test_utils testhelpers test-helpers",
        );
        let named_as_test = [".test.", ".spec.", ".cy.", ".e2e.", "_test.", "_spec.", "-spec."]
            .iter()
            .any(|mark| self.name.contains(mark))
            || self.starts_with("test_ test. tests. mock_")
            || (self.has_extension("java kt cs php swift scala groovy")
                && ["Test", "Tests", "IT"].iter().any(|end| self.stem.ends_with(end)));
        in_test_folder
            || self.has_extension("snap feature")
            || (self.is_code() && (named_as_test || self.under_outside_source("spec specs")))
    }

    fn is_build(&self) -> bool {
        let tool_settings = self.name.starts_with('.') && !self.name.starts_with(".env");
        let tool_folder = self.folder.starts_with('.') && !self.has_extension("md mdx");
        tool_settings
            || tool_folder
            || self.under(".localdost")
            || self.under_outside_source("scripts ci docker helm k8s deploy terraform gradle")
            || among(
                &self.name,
                "package.json cargo.toml go.mod go.work pyproject.toml setup.py setup.cfg pom.xml \
                 makefile justfile gemfile rakefile composer.json pipfile build.rs manifest.in \
                 cmakelists.txt codeowners jenkinsfile procfile pnpm-workspace.yaml turbo.json \
                 lerna.json nx.json biome.json renovate.json mkdocs.yml gradlew mvnw",
            )
            || self.starts_with("dockerfile docker-compose compose.y tsconfig jsconfig")
            || (self.starts_with("requirements constraints") && self.has_extension("txt in"))
            || self.ends_with(".gradle .gradle.kts .csproj .sln .gemspec .tf .mk .cmake .nix")
            || (self.ends_with(".config.js .config.ts .config.mjs .config.cjs .config.mts")
                && !self.under("src"))
    }

    fn is_docs(&self) -> bool {
        self.has_extension("md mdx markdown rst adoc txt")
            || self.under_outside_source("docs doc documentation examples example")
            || among(&self.name, "license licence copying notice authors changelog changes readme")
    }

    fn is_migration(&self) -> bool {
        let in_migrations = self.under("migrations migration migrate alembic flyway liquibase");
        (in_migrations && (self.is_code() || self.has_extension("xml")))
            || self.has_extension("prisma")
            || among(&self.name, "schema.sql schema.rb structure.sql")
    }
}

#[cfg(test)]
mod tests {
    use super::{FileClass::*, *};

    #[test]
    fn classes_by_path() {
        let cases: &[(FileClass, &str)] = &[
            (
                Source,
                "src/cart.ts src/build/plan.ts src/docs/share.py lib/contest.rb a/Latest.java",
            ),
            (Ui, "src/Cart.tsx templates/cart.html views/cart.blade.php"),
            (Style, "src/cart.scss"),
            (Migration, "db/migrations/001_add.sql app/migrations/0002_x.py prisma/schema.prisma"),
            (Config, "config/flags.json .env.production"),
            (Test, "a_test.go test_cart.py src/a.spec.ts src/test/java/A.java src/CartTest.kt"),
            (Test, "tests/data/users.json spec/cart_spec.rb pkg/testutil/port.go"),
            (TestConfig, "jest.config.js tests/conftest.py"),
            (Build, "package.json .github/workflows/ci.yml Dockerfile requirements-dev.txt"),
            (Build, "vite.config.ts .localdost/review.md"),
            (Lock, "Cargo.lock web/package-lock.json go.sum pnpm-lock.yaml"),
            (Generated, "dist/app.js web/app.min.js api/user.pb.go vendor/x/y.go"),
            (Docs, "README.md docs/conf.py LICENSE .changeset/two-dogs.md"),
            (Asset, "public/logo.png"),
        ];
        for (class, paths) in cases {
            for path in paths.split(' ') {
                assert_eq!(FileClass::of(path), *class, "{path}");
            }
        }
    }
}
