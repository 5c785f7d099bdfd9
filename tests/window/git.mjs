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

  for (const [file, content] of Object.entries(files)) write(file, content);
  git("init", "--initial-branch", "main");
  commit("Open the shop");
  return { path, write, branch };
}
