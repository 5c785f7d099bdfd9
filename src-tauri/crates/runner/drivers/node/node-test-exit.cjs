// Loaded before a test file. It tells a process that calls `process.exit` from one that runs out of
// work, which both end with status 0.
const { writeFileSync } = require("node:fs");

const { LOCALDOST_STATE: stateFile = "" } = process.env;
let ranOutOfWork = false;

process.on("beforeExit", () => (ranOutOfWork = true));
process.on("exit", () => {
  if (stateFile && !ranOutOfWork) writeFileSync(`${stateFile}.exited`, "");
});
