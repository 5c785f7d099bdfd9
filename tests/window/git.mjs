import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A real git repo in the desktop's home, with `files` on `main`. */
export function makeRepo(desktop, name, files) {
  const path = join(desktop.home, name);
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => desktop.exec("git", [...author, ...args], path);
  const write = (file, content) => {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
  };
  const commit = (message) => {
    git("add", "--all");
    git("commit", "--message", message);
  };
  const branch = (name, message, edit) => {
    git("switch", "--create", name);
    edit();
    commit(message);
    git("switch", "main");
  };
  const writeAll = (files) => Object.entries(files).forEach((entry) => write(...entry));
  /** Adds one commit to a branch, which it makes from `main` if need be. */
  const push = (name, message, files) => {
    git("switch", ...(git("branch", "--list", name) ? [] : ["--create"]), name);
    writeAll(files);
    commit(message);
    git("switch", "main");
  };

  writeAll(files);
  git("init", "--initial-branch", "main");
  commit("Open the shop");
  return { path, write, branch, push };
}
