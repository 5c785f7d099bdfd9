# shellcheck shell=bash disable=SC2154
# What only scripts/test needs, on top of setup.sh.

venv=$tools/venv

need_ui_packages() {
  need_node
  local installed=ui/node_modules/.package-lock.json
  [[ -e $installed && ! ui/package-lock.json -nt $installed ]] || npm --prefix ui ci --include=dev
}

# Apart from the UI's, as GitHub's schemas alone unpack to 400 MB.
need_fakes() {
  need_node
  local installed=tests/fakes/node_modules/.package-lock.json
  [[ -e $installed && ! tests/fakes/package-lock.json -nt $installed ]] ||
    npm --prefix tests/fakes ci --include=dev
}

# Away from the engine's own folder, all of which is embedded in the program.
need_probe_tools() {
  local engine=src-tauri/crates/runner/drivers/probe/node
  need_node
  cmp -s "$engine/package-lock.json" "$tools/probe/installed.json" && return
  mkdir -p "$tools/probe"
  cp "$engine/package.json" "$engine/package-lock.json" "$tools/probe"
  npm --prefix "$tools/probe" ci
  cp "$engine/package-lock.json" "$tools/probe/installed.json"
}

# Without it, the one test that needs it says that it skipped.
need_gitea() {
  local version=1.25.5
  local prefix=$tools/gitea-$version
  [[ -z ${LOCALDOST_GITEA:-} ]] || return 0
  if [[ ! -x $prefix/bin/gitea ]] && has micromamba; then
    say "Installing Gitea $version in $prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge \
      --no-deps "gitea=$version" >&2
  fi
  [[ ! -x $prefix/bin/gitea ]] || export LOCALDOST_GITEA=$prefix/bin/gitea
}

need_python_linters() {
  cmp -s scripts/requirements.txt "$venv/requirements.txt" && return
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
  say "Installing the Python linters and test tools in $venv"
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt
  cp scripts/requirements.txt "$venv/requirements.txt"
}

# A stand-in for Jira Data Center that others wrote.
need_jira() {
  [[ -x $tools/jira820/bin/jira820 ]] && return
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
  python3 -m venv --clear "$tools/jira820"
  "$tools/jira820/bin/pip" install --quiet --disable-pip-version-check jira820==0.12.0
}

need_full_build() {
  need_window_packages
  has git || need_packages git
  need_rust
  need_rust_linters
  need_ui_packages
}

need_cargo_test_tools() {
  need_fakes
  need_packages bubblewrap chromium golang-go python3-dev python3-pip dbus gnome-keyring procps \
    openssl
  need_gitea
}

need_window_test_tools() {
  need_packages webkit2gtk-driver dbus xvfb xdotool xclip fonts-dejavu-core bubblewrap chromium \
    procps x11-apps netpbm tesseract-ocr
}
