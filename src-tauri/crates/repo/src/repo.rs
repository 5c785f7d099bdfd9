//! A clone, and the changes that can be read from it.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use git2::{Oid, RepositoryOpenFlags};
use localdost_domain::{Change, Origin, RepoInfo, Result, Scope, Snapshot, Subject};

use crate::{
    attributes::Attributes,
    checkout::Head,
    compare, env_files,
    errors::{bad_input, unreadable_clone, unreadable_path},
    objects::{Entry, Objects},
    revisions::{self, Revision},
    snapshot::TreeSnapshot,
    subject,
    trees::{self, Delta},
    worktree::WorkTree,
};

pub struct Repo {
    pub(crate) objects: Arc<Objects>,
    /// The top of the work tree, or a bare clone's own folder.
    path: PathBuf,
    bare: bool,
}

/// Where a change starts and ends in the history.
struct Span {
    base: Revision,
    head: Revision,
    merge_base: Oid,
    base_tree: Oid,
    head_tree: Oid,
    messages: Vec<String>,
    committed_at: i64,
}

impl Span {
    /// The base branch as it was when the change started from it.
    fn base_head(&self) -> Head {
        Head { commit: self.merge_base, ..self.base.head() }
    }
}

impl Repo {
    /// Opens a clone, bare or not, from any folder inside it or inside a linked work tree.
    pub fn open(path: &Path) -> Result<Repo> {
        let shown = path.display();
        let folder =
            crate::expand_home(path).canonicalize().map_err(|error| match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => bad_input(
                    format!("The folder {shown} does not exist."),
                    "Give the path of a git clone on this machine.",
                ),
                _ => unreadable_path(&shown, &error),
            })?;
        if !folder.is_dir() {
            return Err(bad_input(
                format!("{shown} is a file, not a folder."),
                "Give the folder of a clone. To review a saved patch, pass it with --diff.",
            )
            .window_hint("Choose the folder of a clone."));
        }
        let objects = Objects::open(&folder, RepositoryOpenFlags::empty())?;
        let path = objects.folders.top().to_owned();
        let bare = objects.folders.work_dir.is_none();
        Ok(Repo { path, bare, objects: Arc::new(objects) })
    }

    pub fn info(&self) -> Result<RepoInfo> {
        self.objects.with_git(|git| {
            Ok(RepoInfo {
                name: self.name(),
                path: self.path.display().to_string(),
                branches: revisions::branches(git)?,
                default_branch: revisions::default_branch(git),
                current_branch: revisions::current_branch(git),
                bare: self.bare,
            })
        })
    }

    pub fn default_branch(&self) -> Option<String> {
        self.objects.with_git(|git| Ok(revisions::default_branch(git))).ok()?
    }

    /// What `head` changes since its merge base with `base`. They default to HEAD and to the
    /// default branch.
    pub fn between(&self, base: Option<&str>, head: Option<&str>) -> Result<Scope> {
        let span = self.span(base, head.unwrap_or("HEAD"))?;
        let deltas = trees::changes(&self.objects, Some(span.base_tree), span.head_tree)?;
        self.objects.fetch_blobs(entries_of(&deltas));
        let files = compare::files(deltas, &*self.objects, &mut self.attributes())?;
        let title = subject::title(&span.messages, span.head.topic());
        let subject = Subject {
            title: title
                .unwrap_or_else(|| format!("{} against {}", span.head.name, span.base.name)),
            head_name: Some(span.head.name.clone()),
            ..self.subject(Origin::Commits, Some(&span))
        };
        let [base, head] = [span.merge_base, span.head.commit].map(|id| Some(id.to_string()));
        Ok(Scope {
            change: Change { subject, base, head, committed_at: Some(span.committed_at), files },
            base: Some(self.snapshot(Some(span.base_head()))?),
            head: Some(self.snapshot(Some(span.head.head()))?),
            base_tip: self.base_tip(&span)?,
        })
    }

    fn base_tip(&self, span: &Span) -> Result<Option<Box<dyn Snapshot>>> {
        let has_moved = span.base.commit != span.merge_base;
        has_moved.then(|| self.files_at(Some(&span.base.commit.to_string()))).transpose()
    }

    /// The files of one commit. It defaults to the default branch.
    pub fn files_at(&self, revision: Option<&str>) -> Result<Box<dyn Snapshot>> {
        let revision = self.objects.with_git(|git| match revision {
            Some(revision) => revisions::resolve(git, revision),
            None => revisions::resolve_default(git),
        })?;
        self.snapshot(Some(revision.head()))
    }

    /// Staged, unstaged and untracked work, against HEAD or against its merge base with `base`.
    pub fn worktree(&self, base: Option<&str>) -> Result<Scope> {
        if self.bare {
            return Err(bad_input(
                format!("{} is a bare clone, so it has no uncommitted work.", self.path.display()),
                "Leave out --worktree, and compare two revisions with --base and --head.",
            )
            .window_hint("Review two branches instead."));
        }
        let unborn =
            base.is_none() && self.objects.with_git(|git| Ok(revisions::is_unborn(git)))?;
        let span = if unborn { None } else { Some(self.span(base.or(Some("HEAD")), "HEAD")?) };
        let base_tree = span.as_ref().map(|span| span.base_tree);
        let old = base_tree.map(|root| trees::flatten(&self.objects, root)).transpose()?;
        let mut attributes = self.attributes();
        let work = WorkTree::scan(&self.objects, &self.path, &mut attributes)?;
        let deltas = trees::differences(&old.unwrap_or_default(), &work.checkout.listing);
        let stored = entries_of(&deltas).filter(|entry| work.checkout.is_stored(entry.id));
        self.objects.fetch_blobs(stored);
        let files = compare::files(deltas, &work.checkout, &mut attributes)?;
        let title = match span.as_ref().filter(|span| span.head.is_branch) {
            Some(span) => format!("Uncommitted work on {}", span.head.name),
            None => "Uncommitted work".to_owned(),
        };
        let subject = Subject { title, ..self.subject(Origin::Worktree, span.as_ref()) };
        let base_tip = span.as_ref().map_or(Ok(None), |span| self.base_tip(span))?;
        let base_files = self.snapshot(span.as_ref().map(Span::base_head))?;
        let base = span.map(|span| span.merge_base.to_string());
        Ok(Scope {
            change: Change { subject, base, head: None, committed_at: None, files },
            base: Some(base_files),
            head: Some(Box::new(work)),
            base_tip,
        })
    }

    fn span(&self, base: Option<&str>, head: &str) -> Result<Span> {
        self.objects.with_git(|git| {
            let head = revisions::resolve(git, head)?;
            let base = match base {
                Some(base) => revisions::resolve(git, base)?,
                None => revisions::resolve_default(git)?,
            };
            let merge_base = revisions::merge_base(git, &base, &head)?;
            let tree = |id| git.find_commit(id).map(|it| it.tree_id()).map_err(unreadable_clone);
            let (base_tree, head_tree) = (tree(merge_base)?, tree(head.commit)?);
            let messages = subject::messages(git, merge_base, head.commit)?;
            let committed_at =
                git.find_commit(head.commit).map_err(unreadable_clone)?.time().seconds();
            Ok(Span { base, head, merge_base, base_tree, head_tree, messages, committed_at })
        })
    }

    /// All of a subject but its title and the name of its head.
    fn subject(&self, origin: Origin, span: Option<&Span>) -> Subject {
        Subject {
            origin,
            repo_name: self.name(),
            repo_path: Some(self.path.display().to_string()),
            base_name: span.map(|span| span.base.name.clone()),
            head_name: None,
            described_by_user: false,
            dot_id: None,
            after_merge: false,
            pull: None,
            tickets: Vec::new(),
            series: None,
            title: String::new(),
            description: span.map(|span| subject::description(&span.messages)).unwrap_or_default(),
        }
    }

    /// Remembers the secrets of the env files at the top of the clone, which no commit may hold.
    pub fn remember_env_files(&self) {
        env_files::remember(&self.path, []);
    }

    pub fn name(&self) -> String {
        let mut names = self.path.iter().rev().map(OsStr::to_string_lossy);
        let name = names.find(|name| name != ".git").unwrap_or_default();
        name.strip_suffix(".git").unwrap_or(&name).to_owned()
    }

    fn attributes(&self) -> Attributes {
        Attributes::new((!self.bare).then(|| self.path.clone()))
    }

    fn snapshot(&self, head: Option<Head>) -> Result<Box<dyn Snapshot>> {
        Ok(Box::new(TreeSnapshot::new(&self.objects, head)?))
    }
}

fn entries_of(deltas: &[Delta]) -> impl Iterator<Item = &Entry> {
    deltas.iter().flat_map(|delta| delta.old.iter().chain(&delta.new))
}
