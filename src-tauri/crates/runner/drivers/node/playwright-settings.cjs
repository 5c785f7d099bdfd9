// Turns a repo's Playwright settings into those of our run.
const { existsSync, realpathSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");

const { env } = process;
const browsers = createRequire(realpathSync(process.argv[1] ?? ""))("playwright-core");
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

/** @param {any} use */
const browserOf = (use) => use.browserName ?? use.defaultBrowserType ?? "chromium";

/**
 * `undefined` when its browser is missing.
 * @param {any} project
 * @param {any} shared What all projects use.
 */
function adaptProject(project, shared) {
  const use = { ...shared, ...project.use };
  const browser = browserOf(use);
  const isDownloaded = existsSync(browsers[browser].executablePath());
  const standIn = browser === "chromium" ? env.LOCALDOST_CHROMIUM : undefined;
  if (!isDownloaded && !standIn) return undefined;
  const args = [...(use.launchOptions?.args ?? []), ...(browser === "chromium" ? QUIET : [])];
  const executablePath = isDownloaded ? undefined : standIn;
  return {
    ...project,
    retries: 0,
    outputDir: env.LOCALDOST_ARTIFACTS,
    use: {
      ...use,
      ...(env.LOCALDOST_APP_URL && { baseURL: env.LOCALDOST_APP_URL }),
      launchOptions: { ...use.launchOptions, args, executablePath, channel: undefined },
      channel: undefined,
      headless: true,
      screenshot: "on",
      trace: "retain-on-failure",
      // It needs a download of its own.
      video: "off",
    },
  };
}

/** @param {any} given */
module.exports = function adapt(given) {
  const own = given?.default ?? given ?? {};
  /** @type {any[]} */
  const all = own.projects ?? [{}];
  const adapted = all.map((project) => adaptProject(project, own.use));
  const missing = all.filter((_, index) => !adapted[index]);
  // It keeps its name, which a flag or another project may refer to.
  const projects = all.map(({ name }, index) => adapted[index] ?? { name, testMatch: /^$/ });
  if (env.LOCALDOST_SURVEY) {
    const notes = missing.map(({ name, use }) => {
      const browser = browserOf({ ...own.use, ...use });
      return `The Playwright project ${name} was left out, as ${browser} is not installed.`;
    });
    writeFileSync(
      env.LOCALDOST_SURVEY,
      JSON.stringify({ kept: all.length - missing.length, notes }),
    );
  }
  // The app of the `tests:` block may be on the port already.
  const servers = [own.webServer ?? []].flat().map((it) => ({ ...it, reuseExistingServer: true }));
  const webServer = Array.isArray(own.webServer) ? servers : servers[0];
  return {
    ...own,
    projects,
    webServer: env.LOCALDOST_APP_IS_REMOTE ? undefined : webServer,
    reporter: [["list"], [join(__dirname, "playwright.cjs"), { hasProjects: all.length > 1 }]],
    forbidOnly: false,
    maxFailures: 0,
    preserveOutput: "always",
    updateSnapshots: "none",
  };
};
