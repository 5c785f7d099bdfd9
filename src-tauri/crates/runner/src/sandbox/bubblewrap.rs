//! Linux. The root starts empty, and gets only what is listed here and in the policy.

use std::{fs, path::Path, process::Command};

use super::Policy;

const SYSTEM: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];
/// Where people keep their own work within the system's folders.
const NOT_SYSTEM: [&str; 3] = ["/usr/src", "/usr/local/src", "/usr/local/etc"];
/// What programs need of `/etc`. The rest of it may hold keys.
const SETTINGS: &str = "alternatives ca-certificates chromium chromium.d crypto-policies \
    debian_version fonts group host.conf hosts ld.so.cache ld.so.conf ld.so.conf.d localtime \
    maven/logging maven/m2.conf mime.types nsswitch.conf os-release passwd pki/ca-trust \
    pki/tls/cert.pem pki/tls/certs protocols services ssl/cert.pem ssl/certs ssl/openssl.cnf";
const VERSIONED_SETTINGS: [&str; 3] = ["java-", "php", "python3"];

pub(super) fn command(program: &Path, policy: &Policy) -> Command {
    let mut bwrap = Command::new(program);
    // Root keeps its capabilities unless they are dropped. A new session guards the terminal.
    bwrap.args(["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]);
    if policy.network {
        bwrap.arg("--share-net");
        read_only(&mut bwrap, Path::new("/etc/resolv.conf"));
    }
    for folder in SYSTEM.map(Path::new) {
        match fs::read_link(folder) {
            Ok(target) => _ = bwrap.arg("--symlink").arg(target).arg(folder),
            Err(_) => read_only(&mut bwrap, folder),
        }
    }
    let etc = Path::new("/etc");
    SETTINGS.split_whitespace().for_each(|name| read_only(&mut bwrap, &etc.join(name)));
    for entry in fs::read_dir(etc).into_iter().flatten().flatten() {
        if VERSIONED_SETTINGS.iter().any(|it| entry.file_name().to_string_lossy().starts_with(it)) {
            read_only(&mut bwrap, &entry.path());
        }
    }
    let own_folders = policy.hidden_folders.iter().map(AsRef::as_ref);
    for folder in NOT_SYSTEM.map(Path::new).into_iter().chain(own_folders) {
        if folder.is_dir() && folder.parent().is_some_and(is_system) {
            bwrap.arg("--tmpfs").arg(folder);
        }
    }
    bwrap.args(["--proc", "/proc", "--dev", "/dev"]);
    // On disk: a memory file system would escape the memory limit.
    for temp in ["/tmp", "/var/tmp", "/dev/shm"] {
        bwrap.arg("--bind").arg(&policy.temp).arg(temp);
    }
    // A link within the system's folders is there already, and nothing can be mounted on it.
    for mount in
        policy.mounts.iter().filter(|it| !(is_system(&it.target) && it.target.is_symlink()))
    {
        let flag = if mount.writable { "--bind" } else { "--ro-bind-try" };
        bwrap.arg(flag).arg(&mount.source).arg(&mount.target);
    }
    for file in &policy.hidden_files {
        bwrap.args(["--dev-bind", "/dev/null"]).arg(file);
    }
    bwrap.args(["--remount-ro", "/", "--remount-ro", "/dev", "--chdir"]).arg(&policy.folder);
    bwrap.arg("--");
    bwrap
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

fn read_only(bwrap: &mut Command, path: &Path) {
    bwrap.arg("--ro-bind-try").arg(path).arg(path);
}
