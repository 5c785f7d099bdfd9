# shellcheck shell=bash
# Shared by scripts/run and scripts/test. Each need_* function installs only what is missing.

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools
PATH=$tools/node/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\nhint: %s\n' "$1" "$2" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# at_least HAVE WANT, for dotted versions.
at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | sed -n 1p) == "$2" ]]; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
  if ! has apt-get; then
    [[ $(uname) == Darwin ]] || say "There is no apt here. If a step fails, install your system's equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local by_hand="As root, run: apt-get update && apt-get install ${missing[*]}"
  ((EUID == 0)) || has sudo || fail "Some packages are missing, and there is no sudo." "$by_hand"
  say "Installing ${missing[*]}"
  # One broken source fails the update, while the others may still have all that we need.
  as_root apt-get update -qq >&2 || say "Some package lists could not be updated."
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2 ||
    fail "The packages could not be installed." "$by_hand"
}

cli_packages=(build-essential pkg-config libssl-dev)

need_cli_packages() { need_packages "${cli_packages[@]}"; }

need_window_packages() {
  need_packages "${cli_packages[@]}" libwebkit2gtk-4.1-dev librsvg2-dev xdg-utils
}

download() {
  has curl || need_packages curl ca-certificates
  curl --proto '=https' --fail --silent --show-error --location "$1"
}

rust_is_ready() { has cargo && at_least "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" "$1"; }

need_rust() {
  local version
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  rust_is_ready "$version" && return

  local by_hand="Install Rust $version or later (https://rustup.rs), then run this again."
  say "Installing Rust $version"
  if has rustup; then
    rustup toolchain install "$version" --profile minimal --no-self-update >&2
  else
    download https://sh.rustup.rs |
      sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$version" >&2
  fi || fail "Rust $version could not be installed." "$by_hand"

  # For this script alone: the user's default toolchain stays as it is.
  export RUSTUP_TOOLCHAIN=$version
  PATH=$(dirname "$(rustup which cargo)"):$PATH
  rust_is_ready "$version" || fail "Rust is still older than $version." "$by_hand"
}

need_rust_linters() {
  cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null && return
  rustup component add rustfmt clippy >&2 ||
    fail "rustfmt or clippy is missing." "Install both in the way that you installed Rust."
}

# Vite needs Node.js 20.19, or 22.12 and later.
node_is_ready() {
  has node && has npm || return
  local version
  version=$(node -p process.versions.node)
  at_least "$version" 22.12 || { [[ $version == 20.* ]] && at_least "$version" 20.19; }
}

need_node() {
  node_is_ready && return
  say "Installing Node.js 22 in $tools/node"
  if ! install_node || ! node_is_ready; then
    fail "Node.js could not be installed." \
      "Install Node.js 22.12 or later with npm (https://nodejs.org), then run this again."
  fi
}

install_node() {
  local releases=https://nodejs.org/dist/latest-v22.x platform entry sum file
  platform=$(uname -sm | tr 'A-Z ' 'a-z-' | sed 's/x86_64/x64/; s/aarch64/arm64/')
  entry=$(download "$releases/SHASUMS256.txt" | grep -- "-$platform\.tar\.gz$") || return
  read -r sum file <<<"$entry"
  local archive=$tools/node.tar.gz checksum=(sha256sum)
  has sha256sum || checksum=(shasum -a 256)
  mkdir -p "$tools" && download "$releases/$file" >"$archive" || return
  [[ $("${checksum[@]}" <"$archive") == "$sum "* ]] || {
    say "The download does not match its checksum."
    return 1
  }
  rm -rf "$tools/node" && mkdir "$tools/node" &&
    tar -xzf "$archive" -C "$tools/node" --strip-components 1 && rm "$archive" && hash -r
}
