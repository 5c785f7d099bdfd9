//! pytest as the repo's settings start it, where they fail it for too little coverage.

use super::{PythonSuite, install::Venv};
use crate::{Access, Command, Pick, Result, Results, Sides, Suite, Workspace, suites};

pub(super) struct CoverageLimit(pub PythonSuite);

impl Suite for CoverageLimit {
    fn framework(&self) -> &'static str {
        "pytest coverage limit"
    }

    fn folder(&self) -> &str {
        self.0.folder()
    }

    fn test_files(&self) -> &[String] {
        &[]
    }

    fn depends_on(&self, path: &str) -> bool {
        self.0.depends_on(path)
    }

    fn only_lints(&self) -> bool {
        true
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        // The tests' own suite gives the notes.
        self.0.prepare(workspace, sides).map(|_| Vec::new())
    }

    fn run(&self, workspace: &Workspace<'_>, _pick: Pick<'_>, _coverage: bool) -> Result<Results> {
        let python = Venv::of(workspace, self.folder()).python();
        let command =
            Command::new([&python, "-m", "pytest"]).folder(self.folder()).access(Access::Tests);
        suites::coverage_limit::check(workspace, String::new(), [command])
    }
}
