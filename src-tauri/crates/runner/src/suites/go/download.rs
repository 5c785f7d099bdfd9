//! Downloads a module's dependencies. Go sees the manifests alone, and runs nothing that it gets.

use std::{collections::BTreeMap, path::PathBuf};

use localdost_domain::Snapshot;

use super::{MANIFESTS, Module};
use crate::{
    Access, Command, Download, Result, Workspace,
    suites::{layout, logins::lend_logins},
};

/// The user's own. A repo has no file in which to set them.
const SETTINGS: [&str; 7] =
    ["GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOVCS"];

pub(super) fn cache_folder(workspace: &Workspace<'_>, root: &str) -> PathBuf {
    let name: String = root.bytes().map(|byte| format!("{byte:02x}")).collect();
    workspace.out(&format!("go-modules-{name}"))
}

pub(super) fn provide(
    module: &Module,
    workspace: &mut Workspace<'_>,
    files: &dyn Snapshot,
) -> Result<()> {
    workspace.set_env("GOTOOLCHAIN", "local");
    let has_work_file = module.has_work_file(workspace);
    let manifest = layout::text(files, &layout::join(&module.folder, "go.mod"));
    let is_vendored = workspace.exists(layout::join(&module.root, "vendor/modules.txt"));
    if is_vendored || !(has_work_file || manifest.is_some_and(|it| it.contains("require"))) {
        return Ok(());
    }
    let machine = workspace.lab.machine;
    let question = [&["env", "-json", "GOVERSION"], &SETTINGS[..]].concat();
    let answer = machine.ask(&machine.tool("go")?.program, &question).unwrap_or_default();
    let mut settings: BTreeMap<String, String> = serde_json::from_str(&answer).unwrap_or_default();
    settings.remove("GOVERSION");

    // A `replace` line may lead to any other module of the repo.
    let manifests = layout::named(files, &MANIFESTS);
    let key = layout::key(&[&answer, &module.root], &manifests);
    let entry = workspace.lab.cached("go", &key, |fresh| {
        fresh.use_tool("go")?;
        lend_logins(fresh)?;
        for (path, bytes) in &manifests {
            fresh.write(layout::join("manifests", path), bytes)?;
        }
        let proxies = settings.get("GOPROXY").map_or("", String::as_str).split([',', '|']);
        let readable =
            proxies.filter_map(|it| it.strip_prefix("file://")).map(Into::into).collect();
        let mut command = Command::new(["go", "mod", "download", "-modcacherw"])
            .folder(&layout::join("manifests", &module.folder))
            .access(Access::Download(Download { readable, writable: Vec::new() }))
            .env("GOTOOLCHAIN", "local")
            .env("GOWORK", if has_work_file { "" } else { "off" })
            .env("GOMODCACHE", fresh.root().join("modules").to_string_lossy());
        command.env.extend(settings);
        fresh.run(&command)?.or_stop("go mod download")?;
        // A clone remembers its address, which may hold a login.
        fresh.remove("modules/cache/vcs")?;
        fresh.remove("manifests")?;
        fresh.make_folder("modules")
    })?;
    workspace.lend(&entry.join("modules"), &cache_folder(workspace, &module.root), &[])?;

    // A command line of the repo may test any module, so it gets every download as a proxy.
    let folders = manifests.iter().map(|(path, _)| cache_folder(workspace, layout::parent(path)));
    let mut proxies: Vec<String> = folders.map(|it| proxy_address(&it)).collect();
    proxies.dedup();
    workspace.set_env("GOPROXY", proxies.join(","));
    workspace.set_env("GOSUMDB", "off");
    Ok(())
}

fn proxy_address(cache: &std::path::Path) -> String {
    let escape = |byte: u8| match byte {
        b'/' | b'-' | b'.' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = cache.to_string_lossy().bytes().map(escape).collect();
    format!("file://{path}/cache/download")
}
