// Usage: build-packages.cjs NODE_MODULES...
// Runs each package's install scripts, whichever manager installed it. Unlike `npm rebuild`, it
// goes on after a failure. The names of those that failed go to the events file.
const { spawnSync } = require("node:child_process");
const { appendFileSync, existsSync, readdirSync, readFileSync } = require("node:fs");
const { join, resolve } = require("node:path");

const LONGEST_BUILD_MS = 240_000;
const prefix = resolve(process.execPath, "../..");
const env = {
  ...process.env,
  // node-gyp would download these headers.
  ...(existsSync(join(prefix, "include/node/node.h")) && { npm_config_nodedir: prefix }),
  npm_config_update_notifier: "false",
  npm_config_offline: "true",
  CYPRESS_INSTALL_BINARY: "0",
  HUSKY_SKIP_INSTALL: "1",
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: "1",
  PUPPETEER_SKIP_DOWNLOAD: "1",
};

/**
 * The packages in a `node_modules`, inner ones first. Links are not followed.
 * @param {string} folder
 * @returns {string[]}
 */
function packagesIn(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [];
    if (entry.name.startsWith("@") || entry.name === ".pnpm") return packagesIn(path);
    return [...packagesIn(join(path, "node_modules")), path];
  });
}

/**
 * @param {string} folder
 * @returns {{ name?: string, gypfile?: boolean, scripts?: Record<string, string> }}
 */
function manifestOf(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  } catch {
    return {};
  }
}

/** @param {string} cwd */
function build(cwd) {
  const { name, gypfile, scripts } = manifestOf(cwd);
  const stages = ["preinstall", "install", "postinstall"].filter((stage) => scripts?.[stage]);
  const commands = stages.map((stage) => ["run", stage, "--ignore-scripts"]);
  const isAddon = name && gypfile !== false && existsSync(join(cwd, "binding.gyp"));
  if (isAddon && !scripts?.install && !scripts?.preinstall) {
    commands.unshift(["exec", "--call", "node-gyp rebuild"]);
  }
  const options = { cwd, env, timeout: LONGEST_BUILD_MS };
  /** @param {string[]} words */
  const run = (words) => spawnSync("npm", words, { ...options, stdio: "inherit" });
  for (const words of commands) {
    const { status, error } = run(words);
    if (status === 0) continue;
    const timedOut = /ETIMEDOUT/.test(`${error?.message}`);
    const event = JSON.stringify({ name: `${name}`, timedOut });
    return appendFileSync(process.env.LOCALDOST_EVENTS ?? "", `${event}\n`);
  }
}

process.argv.slice(2).flatMap(packagesIn).forEach(build);
