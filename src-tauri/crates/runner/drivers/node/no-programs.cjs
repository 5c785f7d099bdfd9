// Loaded into a package manager while it has the network and the user's tokens. Its flags turn
// install scripts off, but it would still build a package that comes from git.
const { ChildProcess } = require("node:child_process");

Object.assign(ChildProcess.prototype, {
  /** @param {{ file: string }} options */
  spawn({ file }) {
    throw new Error(`No program may run during the download, but a package needs ${file}`);
  },
});
