//! Downloads a workspace's crates. Cargo sees the manifests, empty source files and the base's
//! registry addresses: no toolchain file, and no setting of the repo that names a program.
//!
//! The crates are kept as `cargo vendor` lays them out. Unlike Cargo's own cache, that folder can
//! be built from without the user's mirror settings, which may hold a login.

use std::{fs, path::PathBuf};

use localdost_domain::{Snapshot, decode_text};
use toml::{Table, Value};

use super::Crates;
use crate::{
    Access, Command, Download, Machine, Result, Sides, Workspace,
    suites::{layout, logins::lend_logins},
};

const USER_TABLES: [&str; 6] =
    ["source", "registries", "registry", "credential-alias", "http", "net"];
const USER_VARIABLES: [&str; 4] =
    ["CARGO_REGISTRIES_", "CARGO_REGISTRY_", "CARGO_HTTP_", "CARGO_NET_"];
const ADDRESS_KEYS: [&str; 8] =
    ["index", "protocol", "registry", "replace-with", "git", "branch", "tag", "rev"];

pub(super) fn cargo_home(workspace: &Workspace<'_>, folder: &str) -> PathBuf {
    workspace.out("cargo").join(folder).join(".home")
}

pub(super) fn provide(
    crates: &Crates,
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
) -> Result<()> {
    let home = cargo_home(workspace, &crates.folder);
    // Debug information is most of a build's time and size, and a panic names its line without.
    workspace.set_env("CARGO_PROFILE_DEV_DEBUG", "false");
    workspace.set_env("CARGO_PROFILE_TEST_DEBUG", "false");
    let mut config = Table::new();
    let own = configs(crates, sides.own);
    if !own.iter().flat_map(|it| entries(it, "source")).any(|it| it.1.contains_key("directory")) {
        let entry = download(crates, workspace, sides)?;
        let vendor = home.join("vendor");
        workspace.lend(&entry.join("vendor"), &vendor, &[])?;
        // The repo may have no lock file, or one that lags behind its manifests.
        let lock = fs::read(entry.join("Cargo.lock"))?;
        workspace.write(layout::join(&crates.folder, "Cargo.lock"), &lock)?;
        config = fs::read_to_string(entry.join("config.toml"))?.parse().unwrap_or_default();
        let sources = config.get_mut("source").and_then(Value::as_table_mut);
        for directory in sources.into_iter().flatten().filter_map(|it| it.1.get_mut("directory")) {
            *directory = vendor.to_string_lossy().as_ref().into();
        }
    }
    config.insert("net".to_owned(), Table::from_iter([("offline".into(), true.into())]).into());
    // The second is for the repo's own command lines. The outermost workspace is prepared first.
    let shared =
        Some(workspace.home().join(".cargo/config.toml")).filter(|it| !workspace.exists(it));
    let mut files = [home.join("config.toml")].into_iter().chain(shared);
    files.try_for_each(|file| workspace.write(file, config.to_string().as_bytes()))
}

fn download(crates: &Crates, workspace: &Workspace<'_>, sides: &Sides<'_>) -> Result<PathBuf> {
    let machine = workspace.lab.machine;
    let version = machine.ask(&machine.tool("cargo")?.program, &["-V"]).unwrap_or_default();
    let (user, base) = (user_config(machine), addresses(&configs(crates, sides.base)));
    let manifests = layout::named(sides.own, &["Cargo.toml", "Cargo.lock"]);
    let variables = machine.variables_starting(&USER_VARIABLES);
    let indexes: Vec<_> = variables.iter().filter(|it| it.0.ends_with("_INDEX")).collect();
    let user_addresses = format!("{}{indexes:?}", addresses(std::slice::from_ref(&user)));
    let settings = [&version, &crates.folder, &user_addresses, &base.to_string()];
    workspace.lab.cached(
        "cargo",
        &layout::key(&settings.map(String::as_str), &manifests),
        |fresh| {
            fresh.use_tool("cargo")?;
            fresh.use_tool("rustc")?;
            lend_logins(fresh)?;
            let folder = layout::join("manifests", &crates.folder);
            for (path, bytes) in &manifests {
                fresh.write(layout::join("manifests", path), bytes)?;
            }
            // Cargo refuses a manifest whose targets have no file.
            for path in
                layout::paths_with_submodules(sides.own).iter().filter(|it| it.ends_with(".rs"))
            {
                fresh.write(layout::join("manifests", path), b"")?;
            }
            fresh.write(format!("{folder}/.cargo/config.toml"), base.to_string().as_bytes())?;
            let home = fresh.home().join(".cargo");
            fresh.write(home.join("config.toml"), user.to_string().as_bytes())?;
            let logins = user_file(machine, "credentials").unwrap_or_default();
            fresh.write(home.join("credentials.toml"), logins.as_bytes())?;

            fresh.make_folder("vendor")?;
            let script = r#"cargo vendor --respect-source-config "$0/vendor" >"$0/config.toml""#;
            let readable = local_files(machine, &user);
            let mut command = Command::shell(script)
                .args([fresh.root().to_string_lossy()])
                .folder(&folder)
                .access(Access::Download(Download { readable, writable: Vec::new() }))
                .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
            command.env.extend(variables.iter().cloned());
            fresh.run(&command)?.or_stop("cargo vendor")?;

            let lock = fresh.read(format!("{folder}/Cargo.lock")).unwrap_or_default();
            let printed = fresh.read("config.toml").unwrap_or_default();
            let mut config: Table = decode_text(&printed).parse().unwrap_or_default();
            let registries = named_registries(&[&user, &base], &indexes, &decode_text(&lock));
            config.insert("registries".to_owned(), registries.into());
            fresh.write("config.toml", config.to_string().as_bytes())?;
            fresh.write("Cargo.lock", &lock)?;
            fresh.remove("manifests")
        },
    )
}

/// The nearest first.
fn configs(crates: &Crates, files: &dyn Snapshot) -> Vec<Table> {
    crates.config_files().filter_map(|it| layout::text(files, &it)?.parse().ok()).collect()
}

fn entries<'a>(config: &'a Table, name: &str) -> impl Iterator<Item = (&'a String, &'a Table)> {
    let table = config.get(name).and_then(Value::as_table);
    table.into_iter().flatten().filter_map(|(name, it)| Some((name, it.as_table()?)))
}

/// Where the registries are, and nothing on how to log in to them.
fn addresses(configs: &[Table]) -> Table {
    let table = |name: &str| {
        let all = configs.iter().rev().flat_map(|it| entries(it, name));
        let kept = all.map(|(name, entry)| {
            let mut entry = entry.clone();
            entry.retain(|key, _| ADDRESS_KEYS.contains(&key));
            (name.clone(), Value::from(entry))
        });
        (name.to_owned(), Value::from(kept.collect::<Table>()))
    };
    let is_vendored = |it: (_, &Table)| it.1.contains_key("directory");
    let has_mirrors = !configs.iter().any(|it| entries(it, "source").any(is_vendored));
    [table("registries")].into_iter().chain(has_mirrors.then(|| table("source"))).collect()
}

/// A manifest can name a registry, so the build must know it. Only those that the lock file gives
/// away are kept.
fn named_registries(configs: &[&Table], variables: &[&(String, String)], lock: &str) -> Table {
    let in_files = configs.iter().flat_map(|it| entries(it, "registries"));
    let in_files =
        in_files.filter_map(|(name, it)| Some((name.clone(), it.get("index")?.as_str()?)));
    let in_variables = variables.iter().flat_map(|(name, index)| {
        let name = name.trim_start_matches("CARGO_REGISTRIES_").trim_end_matches("_INDEX");
        [name.to_lowercase(), name.to_lowercase().replace('_', "-")].map(|it| (it, index.as_str()))
    });
    let used = in_files.chain(in_variables).filter(|(_, index)| lock.contains(index));
    used.map(|(name, it)| (name, Table::from_iter([("index".into(), it.into())]).into())).collect()
}

fn user_file(machine: &Machine, name: &str) -> Option<String> {
    let home = machine.variable("CARGO_HOME").map(PathBuf::from);
    let file = home.or_else(|| Some(machine.home()?.join(".cargo")))?.join(name);
    fs::read_to_string(&file).or_else(|_| fs::read_to_string(file.with_extension("toml"))).ok()
}

fn user_config(machine: &Machine) -> Table {
    let text = user_file(machine, "config").unwrap_or_default();
    let mut config: Table = text.parse().unwrap_or_default();
    config.retain(|key, _| USER_TABLES.contains(&key));
    config
}

/// The certificates and the mirrors on disk that the user's settings name.
fn local_files(machine: &Machine, user: &Table) -> Vec<PathBuf> {
    let sources = entries(user, "source");
    let mirrors = sources.flat_map(|it| ["local-registry", "directory"].map(|key| it.1.get(key)));
    let certificates = user.get("http").and_then(|it| it.get("cainfo"));
    let named = mirrors.chain([certificates]).filter_map(|it| it?.as_str());
    named.chain(machine.variable("CARGO_HTTP_CAINFO")).map(PathBuf::from).collect()
}
