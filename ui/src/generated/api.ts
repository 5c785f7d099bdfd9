// Generated from the Rust types. To update it: UPDATE_BINDINGS=1 cargo test -p localdost-app bindings

export type ActionKind = "file_defect" | "issue_create" | "ticket_comment" | "run_untrusted" | "post_report" | "audit_pause";

export type Actor = "window" | "terminal" | "owner" | "phone" | "github" | "localdost";

export type Adoption = { "from": "workflow", id: number, url: string, } | { "from": "file", name: string, };

export type Anchor = { 
/**
 * Equal ids in one place are one finding.
 */
id: string, 
/**
 * The question that it raises, such as a rule's name.
 */
topic: string, 
/**
 * Its title, where a model wrote it and one topic can hold several findings.
 */
wording: string | null, severity: Severity, 
/**
 * The commit whose lines the spots count.
 */
base: string | null, 
/**
 * The main one first. With none, only the id tells.
 */
spots: Array<Spot>, };

export type Annotation = { path: string, 
/**
 * On the head side, which is the only one that a check can annotate.
 */
line: number, severity: Severity, title: string, message: string, };

/**
 * A failure that a person can act on: what went wrong, then what to do next.
 */
export type ApiError = { kind: ErrorKind, message: string, hint: string, 
/**
 * What a form shows the refusal beside.
 */
setting?: RefusedSetting, inWindow?: WindowWording, };

export type Area = { name: string, size: Size, risk: RiskLevel, source: AreaSource, fileCount: number, added: number, removed: number, 
/**
 * User flows, from the owner map.
 */
flows: Array<string>, 
/**
 * Pages and API routes that lead to the changed code, such as `/cart` or `POST /api/orders`.
 */
routes: Array<string>, 
/**
 * From CODEOWNERS.
 */
owners: Array<string>, 
/**
 * Test files that reach the area's changed code.
 */
testFiles: Array<string>, 
/**
 * Product code changed here, the repo's tests are known, and none reaches it.
 */
untested: boolean, };

/**
 * Where an area's name comes from, strongest first.
 */
export type AreaSource = "owner-map" | "codeowners" | "route" | "import-graph" | "path" | "path-group";

/**
 * A file that a test left, kept with the run.
 */
export type Artifact = { 
/**
 * Its name in the run's folder. Letters, digits, `-` and one `.` only.
 */
id: string, kind: ArtifactKind, testId: string, 
/**
 * The test's label.
 */
title: string, 
/**
 * The name that the test gave it.
 */
fileName: string, 
/**
 * `old` for the base, `new` for the head.
 */
side: Side, bytes: number, };

export type ArtifactKind = "screenshot" | "trace" | "video";

export type ArtifactRef = { runId: string, artifactId: string, };

export type Attempts = { failed: number, total: number, };

export type Audit = { order: AuditOrder, 
/**
 * Where its files are.
 */
folder: string, 
/**
 * Every answer to a pause, the oldest first.
 */
decisions: Array<PauseAnswer>, 
/**
 * The branch that was made of its fixes.
 */
branch: string | null, 
/**
 * `audit/v1`
 */
schema: string, runId: string, protocol: Protocol, repoName: string, 
/**
 * The commit that is audited.
 */
head: string, 
/**
 * Where the change starts, for the board.
 */
base: string | null, 
/**
 * What the board's change is called.
 */
sides: SideNames | null, state: AuditState, 
/**
 * A part of its work was not done, so finding nothing says little.
 */
isIncomplete: boolean, conclusion: Conclusion, 
/**
 * How it stands, in whole sentences.
 */
headline: string, 
/**
 * The SPEC, or `None` when no reviewer runs.
 */
model: string | null, isMock: boolean, startedAt: string, updatedAt: string, inventory: Inventory, hotspots: Array<Hotspot>, testGaps: Array<Hotspot>, estimate: Estimate, lanes: Array<Lane>, findings: Array<AuditFinding>, fixes: Array<FixBatch>, wiring: Array<WiredFile>, pause: Pause | null, 
/**
 * One sentence for each part of the work that was not done.
 */
incomplete: Array<string>, notes: Array<string>, tokensUsed: number, 
/**
 * The protocol's own report, as Markdown.
 */
report: string, };

export type AuditAnswer = { runId: string, 
/**
 * The question that the person saw. An answer to any other is refused.
 */
pauseId?: string, choice: string, note?: string, };

export type AuditBranch = { runId: string, 
/**
 * Default: `localdost/audit-ID`.
 */
name?: string, };

export type AuditExport = { runId: string, format: AuditFormat, };

export type AuditFinding = { 
/**
 * Short, and unique in its audit: `appsec-001`, `DD-C004`.
 */
id: string, 
/**
 * The same in a later audit, while its lane and its code are.
 */
key: string, 
/**
 * The reviewers that raised it.
 */
lanes: Array<string>, severity: Severity, confidence: Confidence | null, category: string, title: string, evidence: string, impact: string, 
/**
 * For a question, its options.
 */
recommendation: string, acceptance: Array<string>, 
/**
 * `S`, `M` or `L`.
 */
effort: string | null, places: Array<CodePlace>, 
/**
 * The code around the first place, as the reviewer saw it.
 */
excerpt: Array<DiffLine>, standing: FindingStanding, 
/**
 * The protocol's own word for that, such as `accept-risk`.
 */
verdict: string, reason: string | null, counterArgument: string | null, 
/**
 * Findings of one group become one issue.
 */
group: string | null, 
/**
 * Its issue carries this, so that a later audit finds it.
 */
dedupKey: string, isSecurity: boolean, 
/**
 * A person's reason.
 */
notARisk: string | null, filing: Filing | null, };

export type AuditFormat = "markdown" | "json" | "sarif" | "patch";

export type AuditOrder = { protocol: Protocol, 
/**
 * A clone, bare or not.
 */
repo: string, 
/**
 * A file or a folder. A deep dive also takes a topic. Default: the whole repo.
 */
scope?: string | null, 
/**
 * Default: HEAD.
 */
head?: string | null, 
/**
 * For the board. Default: the default branch.
 */
base?: string | null, 
/**
 * Default: the audit's folder in the data directory.
 */
out?: string | null, 
/**
 * Only its fields on the model and the prompt's size count.
 */
review?: ReviewOptions, tests?: TestOptions, 
/**
 * The most requests in flight, from 1 to 5. A deep dive has `maxExplorers` instead.
 */
concurrency?: number | null, 
/**
 * Take the recommended choice of each pause that has one.
 */
yes?: boolean, 
/**
 * The person who starts it has seen the estimate.
 */
estimateSeen?: boolean, noFix?: boolean, project?: ProjectOptions, tribunal?: TribunalOptions, deepDive?: DeepDiveOptions, 
/**
 * The board's full sweep, with effort and a roadmap.
 */
production?: boolean, };

export type AuditPage = { audit: Audit, 
/**
 * The whole report, sanitised. Empty while the audit runs.
 */
reportHtml: string, canResume: boolean, 
/**
 * For the names in a finding's `lanes` that are no words.
 */
laneLabels: { [key in string]: string }, };

/**
 * What an audit would read and cost. No model is asked for it.
 */
export type AuditPreview = { inventory: Inventory, estimate: Estimate, 
/**
 * The estimate in words.
 */
cost: string, notes: Array<string>, 
/**
 * The SPEC that would read, or `None`.
 */
model: string | null, };

/**
 * Fields that are left out stay as they are.
 */
export type AuditResume = { runId: string, model?: string, 
/**
 * An empty one means the back end's usual address.
 */
modelUrl?: string, 
/**
 * For a tribunal. An empty one leaves every lens to the main model.
 */
lighterModel?: string, contextTokens?: number, maxTokens?: number, concurrency?: number, 
/**
 * Added to those that the tribunal leaves out.
 */
skipLenses?: Array<string>, 
/**
 * For this resume alone.
 */
yes?: boolean, };

export type AuditState = "running" | "waiting" | "done" | "blocked" | "stopped" | "aborted";

/**
 * A row of the list of audits.
 */
export type AuditSummary = { 
/**
 * `audit/v1`
 */
schema: string, runId: string, protocol: Protocol, repoName: string, 
/**
 * The commit that is audited.
 */
head: string, 
/**
 * Where the change starts, for the board.
 */
base: string | null, 
/**
 * What the board's change is called.
 */
sides: SideNames | null, state: AuditState, 
/**
 * A part of its work was not done, so finding nothing says little.
 */
isIncomplete: boolean, conclusion: Conclusion, 
/**
 * How it stands, in whole sentences.
 */
headline: string, 
/**
 * The SPEC, or `None` when no reviewer runs.
 */
model: string | null, isMock: boolean, startedAt: string, updatedAt: string, };

/**
 * What an audit's defect has beyond others. Its `actual` is the evidence, its `expected` the
 * recommendation, and its `steps` are the acceptance criteria.
 */
export type Audited = { 
/**
 * A finding's id, or its group's.
 */
name: string, dedupKeys: Array<string>, confidence: string | null, effort: string | null, places: Array<CodePlace>, impact: string, isQuestion: boolean, isMock: boolean, };

export type BaseOutcome = "passed" | "failed" | "absent";

export type Basis = "reproduced" | "behavior-change" | "by-hand" | "reading";

/**
 * One input for which the old and the new code give different results.
 */
export type BehaviorChange = { id: string, title: string, path: string, line: number, input: string, before: string, after: string, shown: boolean, reproducer: Reproducer | null, 
/**
 * The base's test that shows it, where one does.
 */
testId: string | null, 
/**
 * A model worked it out from the code, and nothing ran.
 */
byReading: boolean, 
/**
 * Whether a model thinks it intended, in whole sentences. It hides nothing.
 */
opinion: string | null, 
/**
 * For one that a probe found: the run of changed lines that causes it.
 */
citations: Array<Citation>, 
/**
 * The same for each example of one fault in one edit, wherever its lines move.
 */
cause: string | null, 
/**
 * The shown risk that cites one of its lines.
 */
riskId: string | null, 
/**
 * The bug that it is folded into, as a failed test shows its cause.
 */
bugId: string | null, 
/**
 * A tester said so of these values.
 */
intended: boolean, };

export type Blame = "regression" | "new-test" | "old-failure" | "flaky" | "test-fault" | "lint" | "unknown";

export type BrokenFixture = { name: string, file: string, 
/**
 * Whole sentences, with the line.
 */
problem: string, };

export type Bug = { 
/**
 * One that was found by reading has the id of its risk.
 */
id: string, title: string, severity: Severity, areas: Array<string>, expected: string, actual: string, steps: Array<string>, evidence: Evidence, 
/**
 * What the test or the reproducer printed.
 */
output: string, 
/**
 * How often it failed, when something ran.
 */
attempts: Attempts | null, citations: Array<Citation>, 
/**
 * All the lines to undo for its test to pass, such as `src/total.js:6-8`. `citations` has
 * only the most telling of them.
 */
cause: string | null, 
/**
 * The functions that those lines are in. Empty when that is not known.
 */
functions?: Array<string>, 
/**
 * What became of its bug report, as a whole sentence. Only a dot drafts one.
 */
report: string | null, 
/**
 * Of a behavior change with the same cause.
 */
reproducer: Reproducer | null, filed: FiledAs | null, };

/**
 * A mistake of the review that a tester pointed out.
 */
export type Candidate = { id: string, 
/**
 * A bug that the review missed. Otherwise, a risk that was none.
 */
missed: boolean, title: string, reason: string | null, markedAt: string, runId: string, repoName: string, changeTitle: string, 
/**
 * Empty when any of the changed lines may be at fault.
 */
citations: Array<Citation>, 
/**
 * For a missed bug: the words that its fixture gets unless others are given.
 */
namedBy: Array<string>, diffs: Array<FileDiff>, };

export type CandidateRef = { candidateId: string, };

export type ChangeSummary = { 
/**
 * What this change does: 2 or 3 plain sentences.
 */
text: string, size: Size, added: number, removed: number, 
/**
 * The change is empty, or holds only lock files and build output.
 */
nothingToReview: boolean, };

/**
 * A thing to try by hand. One with no steps and no expected result is no task for a tester.
 */
export type Check = { 
/**
 * From its rule and its place in the code, so that a tick carries over.
 * Letters, digits and `-` only.
 */
id: string, 
/**
 * Opens with the action. No full stop.
 */
title: string, area: string, 
/**
 * The flow or the screen where the tester starts, when one is known.
 */
startAt: string | null, 
/**
 * Whole sentences.
 */
steps: Array<string>, testData: string | null, 
/**
 * A whole sentence.
 */
expected: string | null, 
/**
 * The description says that the change does this on purpose.
 */
onPurpose: boolean, 
/**
 * The risks that it tests. Empty for a general idea about a changed area.
 */
riskIds: Array<string>, 
/**
 * The line that it tests, where it tests no risk.
 */
citation: Citation | null, 
/**
 * An automated test that does what the item asks.
 */
existingTest: ExistingTest | null, 
/**
 * Set once a result has settled it.
 */
result: CheckResult | null, };

export type CheckResult = { passed: boolean, 
/**
 * Where the result comes from, as a whole sentence.
 */
note: string, };

export type CheckText = { 
/**
 * Plain text, under 60 characters.
 */
title: string, 
/**
 * Markdown.
 */
summary: string, 
/**
 * The developer details, in Markdown.
 */
text: string, annotations: Array<Annotation>, };

export type Choice = { 
/**
 * What the settings take.
 */
value: string, label: string, };

export type Ci = { 
/**
 * The jobs of the reviewed head, by name.
 */
jobs: Array<CiJob>, 
/**
 * Why the jobs could not be listed, in whole sentences.
 */
unread: string | null, 
/**
 * The titles of the items whose tests have no result while a job is still running.
 */
waiting: Array<string>, 
/**
 * Set when the test results were made elsewhere.
 */
adopted: Adoption | null, };

export type CiJob = { name: string, url: string | null, 
/**
 * In GitHub's words, such as `success` or `timed_out`. `None` while it is queued or running.
 */
conclusion: string | null, 
/**
 * The test lines of its log.
 */
passed: number, failed: number, skipped: number, 
/**
 * The titles of the first few that failed.
 */
failures: Array<string>, 
/**
 * Why its log was not read, or not all of it, in whole sentences.
 */
note: string | null, };

/**
 * A changed line. `path` is the file's `path` in the change, on either side.
 */
export type Citation = { path: string, line: number, side: Side, };

export type CodePlace = { path: string, line: number, endLine: number, };

export type Conclusion = "success" | "neutral" | "failure";

/**
 * A word or a number from 0 to 1, as its protocol has it.
 */
export type Confidence = number | string;

export type ConnectedTracker = { key: KeyStatus, 
/**
 * False when only environment variables describe it.
 */
stored: boolean, service: TrackerService, 
/**
 * Jira's site, or Linear's API.
 */
url: string, 
/**
 * The account on Jira Cloud. Data Center has none.
 */
email: string | null, 
/**
 * Where a scoped token of Jira Cloud works, in place of the site.
 */
gateway: string | null, };

export type Content = "text" | "binary" | "symlink" | "submodule" | "too-large" | "missing";

export type Decide = "approve" | "reject" | "undo";

export type Decided = { drafts: Array<DecidedDraft>, 
/**
 * The drafts that could not be decided. When that is all of them, the command fails.
 */
refused: Array<ApiError>, };

export type DecidedDraft = { id: string, title: string, state: DraftState, note: string | null, sendAt: number | null, 
/**
 * It was tried, and waits for its service.
 */
isDelayed: boolean, };

/**
 * One line of the log of who decided what.
 */
export type Decision = { at: string, by: Actor, 
/**
 * Such as `Approved` or `Marked Not a risk`.
 */
what: string, 
/**
 * The title of the draft or the finding.
 */
title: string, 
/**
 * A reason or a note.
 */
detail: string | null, draftId: string | null, runId: string, };

export type DeepDiveOptions = { profile: DiveProfile, 
/**
 * From 1 to 8. Default: 6, or 8 for the full profile.
 */
maxExplorers: number | null, 
/**
 * End the report with its findings as JSON.
 */
jsonBlock: boolean, 
/**
 * Fetch the default branch, and audit that.
 */
updateMain: boolean, allowDirty: boolean, };

export type Defect = { basis: Basis, severity: Severity, labels: Array<string>, steps: Array<string>, expected: string, actual: string, attempts: Attempts | null, 
/**
 * What the test printed.
 */
output: string, citations: Array<Citation>, 
/**
 * As [`crate::Bug::cause`].
 */
cause: string | null, 
/**
 * The diff at the first citation.
 */
excerpt: Array<DiffLine>, reproducer: Reproducer | null, 
/**
 * The id of a screenshot that the tester pasted.
 */
screenshot: string | null, 
/**
 * The tests that show it: its signature across pushes.
 */
testIds: Array<string>, audited: Audited | null, 
/**
 * What testers noted of it that neither `steps` nor `actual` says, the oldest first.
 */
notes: Array<string>, 
/**
 * The notes that a person has edited out of `steps` or `actual`. They do not come back.
 */
rewordedNotes: Array<string>, symptom: Symptom, };

export type Delay = { reason: ApiError, until: number, 
/**
 * The service named the time, so not even a person can try sooner.
 */
isBinding: boolean, };

export type Demo = { repoPath: string, 
/**
 * One for each branch, the most telling first.
 */
runIds: Array<string>, };

export type DiffLine = { 
/**
 * The line's number on the base side. `None` for an added line.
 */
old: number | null, 
/**
 * The line's number on the head side. `None` for a removed line.
 */
new: number | null, 
/**
 * With no line end, neither `\n` nor `\r\n`.
 */
text: string, };

export type DiffQuery = { runId: string, paths: Array<string>, };

export type DiveProfile = "standard" | "security" | "ux" | "architecture" | "full";

export type Dot = { id: string, paused: boolean, createdAt: string, 
/**
 * Default: the first repo's name.
 */
name: string, repos: Array<DotRepo>, review: ReviewOptions, 
/**
 * The rule for Run untrusted code replaces `allowUnsandboxed`.
 */
tests: TestOptions, testsRepo: TestsRepo | null, 
/**
 * Take a PR's test results from localdost's workflow on GitHub Actions, where they can be believed.
 */
adoptCi: boolean, tracker: Tracker, rules: Rules, 
/**
 * Nothing is filed or posted, whatever the tracker. Its model is still asked.
 */
demoMode: boolean, };

export type DotCheck = { dotId: string, 
/**
 * Checks this branch even if it has not moved. Default: each branch that has.
 */
branch?: string, };

export type DotPause = { dotId: string, paused: boolean, };

/**
 * The first characters of an id will do, and so will the dot's name.
 */
export type DotRef = { dotId: string, };

export type DotRepo = { 
/**
 * A local clone. For a GitHub repo, localdost fills in the path of its own clone.
 */
path: string, github?: GithubRepo, 
/**
 * The branch that changes go into. Default: the clone's default branch.
 */
base: string | null, };

export type DotRuns = { dotId: string, 
/**
 * The runs that were queued, the next one first.
 */
runIds: Array<string>, };

export type DotSettings = { 
/**
 * Default: the first repo's name.
 */
name: string, repos: Array<DotRepo>, review: ReviewOptions, 
/**
 * The rule for Run untrusted code replaces `allowUnsandboxed`.
 */
tests: TestOptions, testsRepo: TestsRepo | null, 
/**
 * Take a PR's test results from localdost's workflow on GitHub Actions, where they can be believed.
 */
adoptCi: boolean, tracker: Tracker, rules: Rules, 
/**
 * Nothing is filed or posted, whatever the tracker. Its model is still asked.
 */
demoMode: boolean, };

export type DotStatus = { 
/**
 * Its runs that wait or are under way.
 */
queued: number, running: string | null, waitingDrafts: number, 
/**
 * Approved, and their sending has failed or has to wait.
 */
unsentDrafts: number, lastRun: RunSummary | null, 
/**
 * Why a repo cannot be watched just now.
 */
problems: Array<ApiError>, 
/**
 * Why GitHub cannot be polled just now, and why approved drafts have not gone out yet.
 */
delays: Array<ApiError>, id: string, paused: boolean, createdAt: string, 
/**
 * Default: the first repo's name.
 */
name: string, repos: Array<DotRepo>, review: ReviewOptions, 
/**
 * The rule for Run untrusted code replaces `allowUnsandboxed`.
 */
tests: TestOptions, testsRepo: TestsRepo | null, 
/**
 * Take a PR's test results from localdost's workflow on GitHub Actions, where they can be believed.
 */
adoptCi: boolean, tracker: Tracker, rules: Rules, 
/**
 * Nothing is filed or posted, whatever the tracker. Its model is still asked.
 */
demoMode: boolean, };

export type DotUpdate = { dotId: string, settings: DotSettings, };

export type Draft = { id: string, kind: ActionKind, state: DraftState, title: string, 
/**
 * `None` for a draft from a review that no dot ran.
 */
dotId: string | null, dotName: string | null, 
/**
 * As [`crate::Subject::pr`].
 */
pr: string, pull: Pull | null, 
/**
 * The default branch, in the same form, once the bug has been merged into it.
 */
mergedInto: string | null, repoName: string, repoPath: string | null, branch: string | null, 
/**
 * The newest run that showed it. It may have been deleted since.
 */
runId: string, 
/**
 * The two commits of that run.
 */
base: string | null, head: string | null, isBranchDeleted: boolean, 
/**
 * What approving does, as a whole sentence.
 */
destination: string, 
/**
 * The dot's rule when it was drafted.
 */
rule: Rule, 
/**
 * Set for a defect, and for new evidence on one.
 */
defect: Defect | null, 
/**
 * The Markdown of any other kind.
 */
body: string | null, 
/**
 * Why it is held, failed or expired, or why it was rejected. It is for people to read, and
 * decides nothing.
 */
note: string | null, 
/**
 * Why the safety review does not let it go out unseen.
 */
held: string | null, 
/**
 * Set once there is no more call for it. One that was sent or rejected by then stays so.
 */
lapse: Lapse | null, 
/**
 * While it is approved: when it goes out, in milliseconds since 1970. Until then, it can be
 * taken back.
 */
sendAt: number | null, 
/**
 * A person has edited it, so later pushes leave its text alone.
 */
edited: boolean, 
/**
 * The file or the web address that it became.
 */
sentTo: string | null, 
/**
 * The issue that a defect became, or that a comment goes to.
 */
issue: IssueLink | null, sending: Sending, 
/**
 * The same for each repeat of one test's failure. Its issue carries it.
 */
signature: string | null, 
/**
 * It tells of a way to attack the product.
 */
isSecurity: boolean, 
/**
 * `runId` names an audit, and no review.
 */
isFromAudit: boolean, 
/**
 * The question that an audit waits on.
 */
pause: Pause | null, 
/**
 * For a comment: the defect's draft.
 */
parentId: string | null, 
/**
 * What it is about, within its PR: the ids of a finding on each push.
 */
findingIds: Array<string>, 
/**
 * Set for a defect that a tester's mark drafted: how its finding is known on other pushes.
 */
anchor: Anchor | null, createdAt: string, updatedAt: string, };

export type DraftDecision = { draftIds: Array<string>, decision: Decide, reason?: string, 
/**
 * Send at once, with no time to undo.
 */
now?: boolean, };

/**
 * Fields that are left out stay as they are.
 */
export type DraftEdit = { draftId: string, title?: string, 
/**
 * These five are for a draft with a `defect`.
 */
severity?: Severity, labels?: Array<string>, steps?: Array<string>, expected?: string, actual?: string, 
/**
 * For a report.
 */
body?: string, };

export type DraftLink = { findingId: string, draftId: string, state: DraftState, };

export type DraftList = { 
/**
 * The newest first.
 */
drafts: Array<Draft>, 
/**
 * How many match in all.
 */
total: number, };

export type DraftPage = { draft: Draft, 
/**
 * The body that would be sent, and the same as sanitised HTML.
 */
markdown: string, html: string, 
/**
 * Its run or its audit is still stored.
 */
hasSource: boolean, 
/**
 * The oldest first.
 */
history: Array<Decision>, };

export type DraftQuery = { offset: number, limit: number, 
/**
 * Each word must be in the title, the dot, the repo, the branch or the labels, or be the
 * start of the commit's hash.
 */
search?: string, dotId?: string, kind?: ActionKind, states?: Array<DraftState>, trays?: Array<Tray>, };

/**
 * The first characters of an id will do.
 */
export type DraftRef = { draftId: string, };

export type DraftState = "waiting" | "approved" | "sent" | "failed" | "rejected" | "expired";

export type EarlierMark = { 
/**
 * As [`MarkOnRun::from_push`].
 */
fromPush: number | null, 
/**
 * Its place in the history of marks. The store gives it.
 */
number: number, 
/**
 * Of a risk, a thing to try or a behavior change.
 */
findingId: string, 
/**
 * How that finding is known on other pushes.
 */
anchor: Anchor, verdict: Verdict, by: Actor, note: string | null, 
/**
 * The id of a pasted screenshot.
 */
screenshot: string | null, 
/**
 * The run and the commit that it was made on.
 */
runId: string, runStartedAt: string, head: string | null, 
/**
 * A hash of the code or the values that it was about.
 */
fingerprint: string, 
/**
 * For a behavior change: the test that shows it.
 */
testId: string | null, at: string, 
/**
 * For Not a risk: enough of the risk to know a similar one by.
 */
about: Gist | null, };

export type EarlierRemark = { kind: RemarkKind, title: string, path: string | null, reason: string | null, at: string, };

export type ErrorKind = "bad-input" | "not-found" | "system" | "cancelled" | "forbidden";

/**
 * In tokens. It gives the order of magnitude, and is no quote.
 */
export type Estimate = { point: number, low: number, high: number, 
/**
 * What it rests on, in whole sentences.
 */
basis: string, };

export type EvalChange = { name: string, before: string, after: string, 
/**
 * `None` when it is neither better nor worse.
 */
better: boolean | null, };

export type EvalChanges = { 
/**
 * Why the figures may not be comparable, each in whole sentences.
 */
cautions: Array<string>, metrics: Array<EvalChange>, 
/**
 * Those that both ran, and whose outcome differs.
 */
fixtures: Array<EvalChange>, };

export type EvalOrder = { options?: ReviewOptions, 
/**
 * Default: 1.
 */
runs?: number, 
/**
 * Fixtures or groups. Default: all.
 */
only?: Array<string>, };

export type EvalProgress = { done: number, total: number, 
/**
 * What is at work now.
 */
name: string, };

export type EvalResult = { fixtures: Array<FixtureResult>, broken: Array<BrokenFixture>, schema: string, id: string, 
/**
 * RFC 3339, in UTC.
 */
startedAt: string, 
/**
 * `None` for the rules alone.
 */
model: string | null, 
/**
 * The metrics then say nothing of any model.
 */
isMock: boolean, runs: number, 
/**
 * The fixtures and groups that were chosen. Empty for all.
 */
only: Array<string>, fixtureCount: number, 
/**
 * Equal for two results of the same fixtures.
 */
fixtureDigest: string, 
/**
 * Why this is no measurement, in whole sentences: the model failed on some or all fixtures.
 */
modelFailure: string | null, metrics: Array<Metric>, 
/**
 * One sentence for each reason why the gate fails.
 */
shortfalls: Array<string>, };

export type EvalStatus = { 
/**
 * Set while an eval that this process started is running.
 */
progress: EvalProgress | null, 
/**
 * Why the last one has no result.
 */
error: ApiError | null, newestResultId: string | null, };

export type EvalSummary = { schema: string, id: string, 
/**
 * RFC 3339, in UTC.
 */
startedAt: string, 
/**
 * `None` for the rules alone.
 */
model: string | null, 
/**
 * The metrics then say nothing of any model.
 */
isMock: boolean, runs: number, 
/**
 * The fixtures and groups that were chosen. Empty for all.
 */
only: Array<string>, fixtureCount: number, 
/**
 * Equal for two results of the same fixtures.
 */
fixtureDigest: string, 
/**
 * Why this is no measurement, in whole sentences: the model failed on some or all fixtures.
 */
modelFailure: string | null, metrics: Array<Metric>, 
/**
 * One sentence for each reason why the gate fails.
 */
shortfalls: Array<string>, };

export type Evals = { 
/**
 * Those that are no fixture yet, the newest first.
 */
candidates: Array<Candidate>, fixtures: Array<FixtureFacts>, broken: Array<BrokenFixture>, 
/**
 * Those of the user's own whose mark was taken back. Evals leave them out.
 */
withdrawn: Array<FixtureFacts>, 
/**
 * The newest first.
 */
results: Array<EvalSummary>, 
/**
 * One sentence for each candidate or result that could not be read.
 */
unreadable: Array<string>, };

export type Evidence = "test" | "reproducer" | "reading" | "tester";

/**
 * One request to a model, and what came back. All text is masked.
 */
export type Exchange = { 
/**
 * Such as `reviewer` or `verifier`.
 */
role: string, label: string, 
/**
 * The back end's SPEC.
 */
model: string, 
/**
 * From 1. Retries and corrections count on.
 */
attempt: number, system: string, prompt: string, reply: string, 
/**
 * Why the reply could not be used.
 */
fault: string | null, tokens: Tokens, ms: number, 
/**
 * Nothing was sent: the reply is the final answer of an earlier run.
 */
cached: boolean, };

export type ExchangeRef = { runId: string, number: number, };

/**
 * An exchange without its long texts.
 */
export type ExchangeRow = { 
/**
 * From 1, in the order in which they ended.
 */
number: number, role: string, label: string, attempt: number, fault: string | null, tokens: Tokens, ms: number, cached: boolean, };

export type ExistingTest = { file: string, 
/**
 * `None` for every test in the file.
 */
title: string | null, };

export type Expectation = { what: string, 
/**
 * A risk names it when its text has one of these at the start of a word. With none, any does.
 */
namedBy: Array<string>, at: Array<Place>, };

/**
 * The defects that were approved and sent.
 */
export type Export = { fileName: string, text: string, count: number, };

export type ExportFormat = "markdown" | "csv";

export type ExportQuery = { format: ExportFormat, dotId?: string, };

export type ExportedFixtures = { folder: string, written: Array<string>, 
/**
 * The folder has another text under these names, and it was left alone.
 */
kept: Array<string>, };

export type FileClass = "source" | "ui" | "style" | "migration" | "config" | "test" | "test_config" | "build" | "lock" | "generated" | "docs" | "asset";

/**
 * Whether tests ran a file's added lines. A line that cannot run is in neither list.
 */
export type FileCoverage = { path: string, 
/**
 * `false` when no report names the file: its lines are neither covered nor uncovered.
 */
known: boolean, covered: Array<number>, uncovered: Array<number>, };

/**
 * One file's hunks, as they are stored with a run and sent to the window.
 */
export type FileDiff = { path: string, hunks: Array<Hunk>, };

export type FileStatus = "added" | "modified" | "deleted" | "renamed" | "copied";

/**
 * The issue that a tracker has for a bug.
 */
export type FiledAs = { 
/**
 * The issue is open, and this run is new evidence for it.
 */
isRepeat: boolean, 
/**
 * As [`crate::Ticket::key`].
 */
key: string, url: string, };

export type FiledFindings = { 
/**
 * One for each finding or group.
 */
rows: Array<FilingRow>, script: string | null, };

/**
 * What became of a finding that a person chose to file.
 */
export type Filing = { draftId: string | null, 
/**
 * The issue's address, or where else the defect is kept. `None` until it is sent.
 */
issue: string | null, };

export type FilingOutcome = "drafted" | "scripted" | "skipped" | "failed";

export type FilingRow = { name: string, outcome: FilingOutcome, 
/**
 * A whole sentence.
 */
detail: string, draftId: string | null, };

export type Find = { found: boolean, foundBeforeVerifier: boolean, 
/**
 * A shown risk cites its lines, whatever that risk says.
 */
located: boolean, };

export type FindingKind = "bug" | "behavior-change" | "risk";

export type FindingMark = { runId: string, findingId: string, 
/**
 * Why it is not a risk. `None` takes the mark back.
 */
reason: string | null, };

export type FindingRef = { id: string, kind: FindingKind, title: string, };

export type FindingSelection = { runId: string, findingIds: Array<string>, 
/**
 * A finding that needs a decision is filed only with this, as a question.
 */
withQuestions: boolean, 
/**
 * Write a tribunal's `issue-commands.sh`, and no drafts.
 */
asScript: boolean, };

export type FindingStanding = "open" | "question" | "fixed" | "deferred" | "unsure" | "dismissed";

/**
 * The result of "Test this model".
 */
export type Fitness = { fit: boolean, 
/**
 * Whole sentences, with the time that it took.
 */
verdict: string, trials: Array<Trial>, tookMs: number, };

/**
 * Fixes that were tested together, and so are kept or restored together.
 */
export type FixBatch = { 
/**
 * From 1.
 */
round: number, isKept: boolean, 
/**
 * What the tests said, in whole sentences.
 */
verdict: string, 
/**
 * The model's own words on each edit.
 */
explanations: Array<string>, diffs: Array<FileDiff>, };

/**
 * All of a fixture but its code.
 */
export type FixtureFacts = { 
/**
 * Its group, a slash, and its file's name with no ending.
 */
name: string, title: string, 
/**
 * Who wrote the expectations, such as `model-labelled`.
 */
labels: string | null, source: string | null, covers: Array<string>, 
/**
 * It says nothing of the lines that it does not name.
 */
partial: boolean, mustFind: Array<Expectation>, mustNotFlag: Array<Expectation>, 
/**
 * It changes with the file's text.
 */
digest: string, };

export type FixtureOrder = { candidateId: string, 
/**
 * Default: the lines that it cites, or else all its changed lines.
 */
at?: Array<Place>, 
/**
 * For a missed bug: a risk finds it only with one of these words. Default: the candidate's.
 */
namedBy?: Array<string>, };

export type FixturePage = { facts: FixtureFacts, diffs: Array<FileDiff>, };

export type FixtureRef = { name: string, };

export type FixtureResult = { runs: Array<FixtureScore>, 
/**
 * Its group, a slash, and its file's name with no ending.
 */
name: string, title: string, 
/**
 * Who wrote the expectations, such as `model-labelled`.
 */
labels: string | null, source: string | null, covers: Array<string>, 
/**
 * It says nothing of the lines that it does not name.
 */
partial: boolean, mustFind: Array<Expectation>, mustNotFlag: Array<Expectation>, 
/**
 * It changes with the file's text.
 */
digest: string, };

export type FixtureScore = { 
/**
 * It is complete, finds all that it must, and shows nothing wrong.
 */
passed: boolean, 
/**
 * What went wrong in a few words, or `Passed`.
 */
outcome: string, modelFailure: string | null, incomplete: Array<string>, 
/**
 * One for each item of `mustFind`.
 */
finds: Array<Find>, 
/**
 * One for each item of `mustNotFlag`: whether a shown risk cites it.
 */
hits: Array<boolean>, 
/**
 * Those that show, and those that the verifier took away.
 */
risks: Array<ScoredRisk>, beforeVerifier: Precision, afterVerifier: Precision, comment: string, };

export type FolderRef = { path: string, };

export type GapReason = "no-test" | "uncovered" | "mutant-survived";

export type Gist = { 
/**
 * The id of the run's dot, or else its repo's path.
 */
owner: string, title: string, kind: Kind, path: string, };

export type GithubAccess = { repo: GithubRepo, 
/**
 * Who the comments come from.
 */
login: string, 
/**
 * Permissions, by their names in GitHub's settings.
 */
missing: Array<string>, 
/**
 * Without these, a dot still reviews and posts.
 */
missingOptional: Array<string>, };

export type GithubIssues = { repo: GithubRepo, labels: Array<string>, };

export type GithubRef = { 
/**
 * Its address, or `owner/name` on github.com.
 */
repo: string, };

/**
 * Stored and shown as its address, such as `https://github.com/acme/shop`.
 */
export type GithubRepo = string;

export type GithubStatus = { 
/**
 * Its token, or its App's private key.
 */
key: KeyStatus, webhookSecret: KeyStatus, hasHeardWebhook: boolean, server: string, apiUrl: string, 
/**
 * Set in App mode. Without it, a token signs in.
 */
appId: number | null, };

/**
 * The comment's first lines, as plain text.
 */
export type Headline = { 
/**
 * What happened and whether anything blocks. Starts with a capital, not with `localdost:`.
 */
result: string, counts: string, 
/**
 * What was probed, or why nothing was.
 */
probes: string, };

export type Hotspot = { path: string, lines: number, touches: number, recentTouches: number, 
/**
 * The share of its touches that were fixes.
 */
bugRate: number, 
/**
 * From 0 to 3.
 */
complexity: number, pain: number, isTestGap: boolean, };

export type Hunk = { oldStart: number, newStart: number, 
/**
 * The text after the second `@@`: often the enclosing function.
 */
heading: string, lines: Array<DiffLine>, };

export type Inventory = { 
/**
 * Of code, tests included.
 */
files: number, lines: number, testFiles: number, 
/**
 * The largest first.
 */
languages: Array<LanguageShare>, 
/**
 * How many were read for the hotspots.
 */
commits: number, 
/**
 * The clone lacks older commits, so the hotspots and the test gaps rest on a part.
 */
lacksHistory: boolean, };

export type IssueLink = { 
/**
 * As [`crate::Ticket::key`].
 */
key: string, url: string, };

export type JiraProject = { 
/**
 * The address of a connected site.
 */
site: string, 
/**
 * Its key, such as `SHOP`.
 */
project: string, 
/**
 * A name or an id. Default: Bug.
 */
issueType: string | null, 
/**
 * Values for further fields, by the field's id or name.
 */
fields: { [key in string]: string }, 
/**
 * For each issue, beside the defect's own.
 */
labels: Array<string>, };

export type Keeping = { keepDays: number | null, };

export type KeyRef = { name: string, };

export type KeySource = "environment" | "keyring" | "none" | "unknown";

export type KeyStatus = { name: string, label: string, 
/**
 * When it is set, it wins over the keyring.
 */
variable: string, source: KeySource, 
/**
 * Why the keyring could not tell.
 */
problem: string | null, };

/**
 * What a signal or a risk is about.
 */
export type Kind = "security" | "auth" | "money" | "migration" | "route_changed" | "response_shape" | "concurrency" | "dates" | "feature_flag" | "ui_state" | "validation_changed" | "robustness" | "selector_drift" | "test" | "other";

/**
 * One reviewer's share of the work.
 */
export type Lane = { 
/**
 * Such as `Wave 2`. With the name, it tells lanes apart.
 */
stage: string, name: string, state: LaneState, 
/**
 * Requests.
 */
done: number, total: number, findings: number, 
/**
 * Why it was skipped, or how it failed.
 */
detail: string | null, 
/**
 * How many files its model was shown. 0 for a lane that judges findings or runs tests.
 */
filesRead: number, 
/**
 * The first few hundred of those.
 */
paths: Array<string>, };

export type LaneState = "queued" | "running" | "done" | "skipped" | "failed";

export type LanguageShare = { name: string, files: number, lines: number, };

export type Lapse = { cause: LapseCause, 
/**
 * The same for people, as a whole sentence.
 */
why: string, 
/**
 * The number of the mark that did it, as taking that mark back undoes this.
 */
mark: number | null, };

export type LapseCause = "fixed" | "passed-by-hand" | "withdrawn" | "outdated" | "dot-paused" | "dot-deleted";

export type LensUse = { name: string, description: string, };

export type LinearTeam = { 
/**
 * Its key, such as `ENG`.
 */
team: string, projectName: string | null, labels: Array<string>, };

export type LiveQuery = { runId: string, 
/**
 * 0, or that of the last answer.
 */
cursor: number, };

export type LiveRun = { summary: RunSummary, order: Order, progress: Progress, cancelAsked: boolean, 
/**
 * Its first report can be read.
 */
hasReport: boolean, 
/**
 * Those after the cursor that was given. A later one replaces an earlier one with its id.
 */
tests: Array<TestResult>, cursor: number, };

export type LogPart = { 
/**
 * Empty at the end of what is written so far.
 */
lines: Array<string>, nextOffset: number, };

export type LogQuery = { runId: string, offset: number, };

/**
 * A risk may have two: Not a risk, and a result by hand.
 */
export type MarkOnRun = { 
/**
 * The number of the push that it was made on, when that is another one.
 */
fromPush: number | null, 
/**
 * Its code has changed since.
 */
tryAgain: boolean, 
/**
 * The marks that it replaced, the newest first. Undo brings back the first.
 */
earlier: Array<EarlierMark>, 
/**
 * Its place in the history of marks. The store gives it.
 */
number: number, 
/**
 * Of a risk, a thing to try or a behavior change.
 */
findingId: string, 
/**
 * How that finding is known on other pushes.
 */
anchor: Anchor, verdict: Verdict, by: Actor, note: string | null, 
/**
 * The id of a pasted screenshot.
 */
screenshot: string | null, 
/**
 * The run and the commit that it was made on.
 */
runId: string, runStartedAt: string, head: string | null, 
/**
 * A hash of the code or the values that it was about.
 */
fingerprint: string, 
/**
 * For a behavior change: the test that shows it.
 */
testId: string | null, at: string, 
/**
 * For Not a risk: enough of the risk to know a similar one by.
 */
about: Gist | null, };

export type Metric = { id: string, label: string, 
/**
 * `None` when there was nothing to count.
 */
value: number | null, 
/**
 * The value with its counts, such as `0.89 (8 of 9)`.
 */
text: string, target: string | null, 
/**
 * `None` with no target or no value, and when the model failed on any fixture.
 */
met: boolean | null, higherIsBetter: boolean, };

export type MissedBug = { runId: string, 
/**
 * The changed file that holds it.
 */
path: string, what: string, };

export type MissingCause = "skipped" | "removed" | "renamed" | "filtered";

export type MissingTest = { testId: string, 
/**
 * As the base has it.
 */
file: string, title: string, cause: MissingCause, };

export type ModeChange = { from: string, to: string, };

/**
 * As in the review's options.
 */
export type ModelChoice = { model: string | null, modelUrl: string | null, contextTokens: number | null, };

export type ModelPass = { name: string, 
/**
 * Its answers are canned.
 */
isMock: boolean, 
/**
 * Why a request got no usable answer, in whole sentences. The rules then stand in.
 */
failure: string | null, 
/**
 * These three add up to the changed files, less binaries, lock files and build output.
 */
filesRead: number, filesPartlyRead: number, filesUnread: number, unread: Array<UnreadFile>, 
/**
 * How many prompts the reviewer answered.
 */
parts: number, requests: number, 
/**
 * Answers that came from the cache.
 */
cached: number, inputTokens: number, outputTokens: number, 
/**
 * The back end gave no counts, so they come from the text's length.
 */
tokensEstimated: boolean, releaseNote: string | null, testNotes: Array<string>, };

export type NewDot = { 
/**
 * What is left out takes its default.
 */
settings: Partial<DotSettings>, };

/**
 * Not `Debug`, so that no log can print it.
 */
export type NewGithub = { server: string, 
/**
 * Default: where GitHub has it for that server.
 */
apiUrl?: string, appId?: number, 
/**
 * A token, or with `appId` the App's private key.
 */
secret?: string, webhookSecret?: string, };

/**
 * It has no `Debug`, so that no log can hold it.
 */
export type NewKey = { name: string, value: string, };

export type NewMark = { runId: string, 
/**
 * Pass, Fail and Blocked take the id of a check, or of a risk that no check covers.
 */
findingId: string, verdict: Verdict, 
/**
 * A reason or a note. For Fail, what happened. A repeated verdict keeps its note and its
 * screenshot where they are left out, and an empty text removes them.
 */
note?: string, 
/**
 * A PNG or a JPEG of up to 10 MB, as a `data:` address.
 */
screenshot?: string, };

export type NewTrackerConnection = { service: TrackerService, 
/**
 * Linear has a default.
 */
url?: string, 
/**
 * For Jira Cloud. Without it, the site is taken for Data Center.
 */
email?: string, 
/**
 * Default: the one that is saved, or in the environment.
 */
token?: string, };

export type NotProbed = { path: string, 
/**
 * `None` for the whole file.
 */
function: string | null, 
/**
 * Whole sentences.
 */
reason: string, };

export type Nothing = Record<symbol, never>;

/**
 * All that it takes to start a run again.
 */
export type Order = { subject: Subject, options: ReviewOptions, testOptions: TestOptions, testsRepo?: TestsRepo, };

export type Origin = "commits" | "worktree" | "patch";

export type Outcome = "passed" | "failed" | "flaky" | "skipped";

/**
 * What the window needs on each screen, in one cheap call.
 */
export type Overview = { dots: Array<DotStatus>, waitingDrafts: number, failedDrafts: number, runCount: number, 
/**
 * False with the phone token.
 */
isOwner: boolean, defaultSettings: DotSettings, dataDir: string, };

export type Page = { offset: number, limit: number, };

/**
 * A question that an audit waits on. Silence approves nothing.
 */
export type Pause = { 
/**
 * From all that it shows, so an answer never serves a question that has changed.
 */
id: string, 
/**
 * Such as `estimate` or `iteration`.
 */
kind: string, question: string, details: Array<string>, 
/**
 * The last one stops the work, or does the least.
 */
choices: Array<PauseChoice>, recommended: string | null, 
/**
 * What a note with the answer is used for, where it is.
 */
noteLabel: string | null, };

export type PauseAnswer = { pauseId: string, kind: string, question: string, choice: string, note: string | null, 
/**
 * `localdost` stands for `--yes`.
 */
by: Actor, at: string, };

export type PauseChoice = { id: string, label: string, effect: string, };

export type Place = { path: string, side: Side, 
/**
 * The first and the last.
 */
lines: [number, number], };

export type Precision = { right: number, judged: number, };

/**
 * A run's comment, or else one of its drafts.
 */
export type PreviewQuery = { runId: string, draftId?: string, };

export type ProbeState = "off" | "running" | "stopped" | "done";

export type Probed = { path: string, function: string, 
/**
 * How many reached one of its changed lines.
 */
calls: number, };

export type Probes = { state: ProbeState, 
/**
 * Why they are off, as a whole sentence.
 */
offBecause: string | null, 
/**
 * Functions whose changed lines ran on both sides.
 */
probed: Array<Probed>, notProbed: Array<NotProbed>, 
/**
 * How many inputs were tried.
 */
calls: number, 
/**
 * The budget ended before they had reached all changed code, or confirmed what they saw.
 */
ranOutOfTime: boolean, 
/**
 * Whole sentences, such as on a fallback.
 */
notes: Array<string>, };

export type Progress = { 
/**
 * Those that have ended.
 */
steps: Array<Step>, currentStep: string | null, 
/**
 * Why no sandbox works, while the run waits to hear whether to go on without one.
 */
noSandbox: string | null, 
/**
 * Why the run could not finish.
 */
error: ApiError | null, };

export type ProjectOptions = { 
/**
 * Only the files of the last 5 commits.
 */
recent: boolean, 
/**
 * Only this reviewer.
 */
domain: string | null, 
/**
 * Default: 5.
 */
maxIterations: number | null, };

export type Protocol = "project" | "tribunal" | "deep-dive" | "board";

/**
 * A pull request: its repo plus its number.
 */
export type Pull = { repo: GithubRepo, number: number, url: string, 
/**
 * Its commits come from another repo, so anyone may have written them.
 */
fork: boolean, };

export type Push = { 
/**
 * From 1.
 */
number: number, runId: string, head: string | null, startedAt: string, result: string, conclusion: Conclusion | null, };

/**
 * A finding with no concrete expected result.
 */
export type Question = { id: string, text: string, riskIds: Array<string>, };

/**
 * One of the eight checks on the part of a comment that shows without opening Details.
 */
export type ReadabilityCheck = { name: string, passed: boolean, 
/**
 * What failed. Empty on a pass.
 */
detail: string, };

/**
 * What testers said before of findings like this one.
 */
export type Recollection = { findingId: string, 
/**
 * Those about the same file first, then the newest.
 */
remarks: Array<EarlierRemark>, 
/**
 * A line for `.localdost/review.md`, once the marks repeat.
 */
rule: string | null, };

export type RefusedSetting = "name" | "model" | "modelUrl" | "tracker";

export type RemarkKind = "not-a-risk" | "rejected";

/**
 * What a person needs to know about a clone to choose two branches.
 */
export type RepoInfo = { name: string, path: string, 
/**
 * Local branches, then remote ones, each group with the latest commit first.
 */
branches: Array<string>, defaultBranch: string | null, currentBranch: string | null, 
/**
 * A bare clone has no uncommitted work to review.
 */
bare: boolean, };

export type Reproducer = { fileName: string, source: string, command: Array<string>, };

/**
 * One that Jira has no default for, and that localdost does not fill in.
 */
export type RequiredField = { id: string, name: string, 
/**
 * Empty when it takes any text.
 */
choices: Array<Choice>, };

export type ResultPair = { beforeId: string, afterId: string, };

export type ResultRef = { resultId: string, };

export type ReviewOptions = { 
/**
 * With `false`, no risk is looked for: the report has the areas and ideas to try.
 */
enabled: boolean, 
/**
 * Whether a model checks a model's risks a second time.
 */
verify: boolean, 
/**
 * The lowest confidence that a risk needs to show. A lens's floor can raise it.
 */
minConfidence: number, 
/**
 * The lowest severity that shows.
 */
showFrom: Severity, 
/**
 * A confirmed risk or a bug at or above it fails the check.
 */
blockOn: Severity | null, maxPromptKb: number, toolMode: ToolMode, 
/**
 * A SPEC such as `anthropic:MODEL`. Default: `LOCALDOST_LLM`, or else no model.
 */
model: string | null, modelUrl: string | null, 
/**
 * The most tokens that one run may send and receive.
 */
maxTokens: number | null, 
/**
 * The model's context, for a back end that cannot tell.
 */
contextTokens: number | null, };

export type ReviewRequest = { 
/**
 * A clone, or any folder inside one.
 */
repo: string, 
/**
 * Default: the repo's default branch, or for uncommitted work `HEAD`.
 */
base?: string, 
/**
 * Default: `HEAD`.
 */
head?: string, 
/**
 * Review the uncommitted work in place of `head`.
 */
worktree?: boolean, description?: string, options?: Partial<ReviewOptions>, tests?: Partial<TestOptions>, testsRepo?: TestsRepo, };

/**
 * Options that are left out stay as they are.
 */
export type ReviewUpdate = { dotId: string, options: Partial<ReviewOptions>, };

export type ReviewedFile = { class: FileClass, area: string, 
/**
 * For a deleted file, the path that it had.
 */
path: string, 
/**
 * Set for a rename or a copy only.
 */
oldPath: string | null, status: FileStatus, 
/**
 * As `git diff --numstat -M` counts, with 0 for a binary file.
 */
added: number, removed: number, content: Content, 
/**
 * Git's octal modes, when the change alters them.
 */
modeChange: ModeChange | null, };

/**
 * Something that could go wrong for a user. It is never deleted, only hidden with a reason.
 */
export type Risk = { 
/**
 * From the risk's kind, file and code, so that it holds when lines move.
 */
id: string, kind: Kind, severity: Severity, confidence: number, 
/**
 * A short sentence with no full stop and no file name.
 */
title: string, 
/**
 * What the code shows. May name files and symbols.
 */
why: string, 
/**
 * What a user would see.
 */
userImpact: string, area: string, 
/**
 * `lens:<name>`, `signal:<name>`, `security:<question id>`, `reviewer` or `prompt_injection`.
 */
source: string, status: RiskStatus, shown: boolean, hiddenReason: string | null, 
/**
 * Whether the risk fails the check, by `blockOn`.
 */
blocking: boolean, 
/**
 * Never empty. The first is the main one.
 */
citations: Array<Citation>, 
/**
 * The diff around the main citation.
 */
excerpt: Array<DiffLine>, 
/**
 * A model raised it, and not a rule.
 */
byModel: boolean, 
/**
 * It shows, or would but for the verifier or a test that proved it.
 */
shownBeforeVerifier: boolean, 
/**
 * One concrete input that breaks the code, by a model's reading.
 */
failingInput: string | null, 
/**
 * The right result for that input.
 */
expected: string | null, verifierReason: string | null, };

export type RiskGrade = "right" | "duplicate" | "forbidden" | "vague" | "wrong" | "unjudged" | "dropped" | "no-credit";

export type RiskLevel = "low" | "medium" | "high";

export type RiskStatus = "unverified" | "confirmed" | "uncertain" | "refuted";

export type Rule = "allow" | "ask" | "never";

export type Rules = { fileDefect: Rule, issueCreate: Rule, ticketComment: Rule, runUntrusted: Rule, postReport: Rule, };

/**
 * One check of one change: what is stored, and what `--format json` prints.
 */
export type Run = { schema: string, runId: string, 
/**
 * RFC 3339, in UTC.
 */
startedAt: string, tookMs: number, 
/**
 * How long the first report took, where probes followed it.
 */
firstReportMs: number | null, readability: Array<ReadabilityCheck>, steps: Array<Step>, subject: Subject, 
/**
 * The two commits compared, where the change has them.
 */
base: string | null, head: string | null, conclusion: Conclusion, 
/**
 * One sentence for each reason why the review did not see everything. May name files.
 */
incomplete: Array<string>, summary: ChangeSummary, files: Array<ReviewedFile>, 
/**
 * Product areas first, the riskiest leading.
 */
areas: Array<Area>, 
/**
 * Shown risks first, the worst leading.
 */
risks: Array<Risk>, 
/**
 * The most useful first.
 */
checks: Array<Check>, questions: Array<Question>, bugs: Array<Bug>, behaviorChanges: Array<BehaviorChange>, 
/**
 * They change after the run has ended, and the conclusion and the bugs follow them.
 */
testerResults: Array<TesterResult>, probes: Probes, testsState: TestsState, tests: Array<TestResult>, 
/**
 * Why no test ran, as a whole sentence.
 */
testsNotRun: string | null, suites: Array<SuiteRun>, ci: Ci, 
/**
 * What the tests ran in: `bubblewrap`, `sandbox-exec` or `no sandbox`.
 */
sandbox: string | null, 
/**
 * One for each changed product file. Empty when no coverage was collected.
 */
coverage: Array<FileCoverage>, artifacts: Array<Artifact>, 
/**
 * What the tests suggest to the author, each in whole sentences.
 */
suggestions: Array<string>, testsAtRisk: Array<TestAtRisk>, testGaps: Array<TestGap>, signals: Array<Signal>, 
/**
 * The lenses that matched, most specific first.
 */
lenses: Array<LensUse>, 
/**
 * The questions of the security and robustness pass that apply.
 */
securityQuestions: Array<SecurityQuestion>, 
/**
 * Areas and screens that the change leaves alone but that use the changed code.
 */
regressionScope: Array<string>, 
/**
 * Remarks for Details, each in whole sentences: the changelog, a skipped config file.
 */
notes: Array<string>, 
/**
 * The repo owners' `.localdost/review.md`, from the base.
 */
ownerNotes: string | null, 
/**
 * What looked for risks, such as `Rule-based review, no model`.
 */
engine: string, 
/**
 * `None` when no model was set, or there was nothing for it to read.
 */
model: ModelPass | null, options: ReviewOptions, testOptions: TestOptions, testsRepo?: TestsRepo, headline: Headline, 
/**
 * The sticky comment's Markdown.
 */
comment: string, check: CheckText, 
/**
 * One sentence for each test count in the text that the run does not bear out.
 */
wrongCounts: Array<string>, };

/**
 * All that surrounds a run and can change after it: its pushes, marks and drafts.
 */
export type RunContext = { dotName: string | null, 
/**
 * The PR's pushes, the oldest first, each with its newest run. This run stands for its own.
 */
pushes: Array<Push>, 
/**
 * `None` on the first push.
 */
since: Since | null, marks: Array<MarkOnRun>, drafts: Array<DraftLink>, memory: Array<Recollection>, };

export type RunList = { 
/**
 * The newest first.
 */
runs: Array<RunSummary>, total: number, };

export type RunPage = { run: Run, 
/**
 * The comment as sanitised HTML.
 */
commentHtml: string, };

export type RunQuery = { offset: number, limit: number, 
/**
 * Each word must be in the title, the repo, the branch, the result or the id, or be the
 * start of the head commit's hash.
 */
search?: string, dotId?: string, status?: RunStatus, };

export type RunRef = { runId: string, };

export type RunState = "queued" | "running" | "asking" | "done" | "cancelled" | "interrupted" | "broken";

export type RunStatus = "failure" | "success" | "neutral" | "active" | "stopped";

/**
 * A row in the list of runs.
 */
export type RunSummary = { runId: string, startedAt: string, repoName: string, baseName: string | null, headName: string | null, title: string, state: RunState, 
/**
 * `None` unless the run is done.
 */
conclusion: Conclusion | null, incomplete: boolean, 
/**
 * The check's title, or else the state's label.
 */
result: string, fileCount: number, 
/**
 * Without those that a tester has marked Not a risk.
 */
shownRisks: number, dotId: string | null, 
/**
 * As [`Subject::pr`].
 */
pr: string | null, pull: Pull | null, 
/**
 * `None` unless the run is done.
 */
base: string | null, head: string | null, };

/**
 * Whether a run may go on with no sandbox.
 */
export type SandboxAnswer = { runId: string, allow: boolean, };

export type ScoredRisk = { title: string, why: string, severity: Severity, status: RiskStatus, citations: Array<Citation>, grade: RiskGrade, };

export type ScreenshotRef = { screenshotId: string, };

export type SecurityQuestion = { id: string, question: string, };

export type SelectedTest = { file: string, 
/**
 * A whole sentence.
 */
reason: string, };

/**
 * How far sending has come. Times are in milliseconds since 1970.
 */
export type Sending = { 
/**
 * A rule approved it, and no person has.
 */
byRule: boolean, 
/**
 * A write began then, and no reply has said how it ended.
 */
unsureSince: number | null, 
/**
 * How often in a row it had to wait.
 */
waits: number, delay: Delay | null, };

export type ServerRef = { server: string, };

export type Severity = "info" | "low" | "medium" | "high" | "critical";

export type Side = "new" | "old";

/**
 * Branches, or revisions as the user gave them.
 */
export type SideNames = { base: string, head: string, };

/**
 * A fact that a script saw on a changed line, and what became of it.
 */
export type Signal = { 
/**
 * As in [`Risk::source`].
 */
source: string, kind: Kind, detail: string, citation: Citation, 
/**
 * Why it raised no risk.
 */
dropped: string | null, };

/**
 * Bugs, behavior changes and shown risks, against the previous push.
 */
export type Since = { previousRunId: string, new: Array<FindingRef>, stillOpen: Array<FindingRef>, 
/**
 * Their ids are those of the previous run.
 */
fixed: Array<FindingRef>, 
/**
 * Bugs whose tests did not run this time, so nothing shows that they are fixed.
 */
notChecked: Array<FindingRef>, };

export type Size = "small" | "medium" | "large";

export type Skip = { kind: SkipKind, 
/**
 * The test's own words. May be empty.
 */
reason: string, };

export type SkipKind = "marked" | "expected-failure" | "to-do" | "filtered" | "no-cases" | "exited";

export type Spot = { 
/**
 * A renamed file has the path that it has on the base.
 */
path: string, 
/**
 * `None` for the whole file.
 */
line: SpotLine | null, };

export type SpotEdit = { 
/**
 * The opening of the outermost declaration around it.
 */
scope: string, 
/**
 * The line of the base that it replaces.
 */
replaced: string | null, 
/**
 * The lines of the base that its run of changed lines lies between.
 */
baseLines: [number, number], };

/**
 * Each text is kept as a hash, without its layout.
 */
export type SpotLine = { code: string, 
/**
 * The nearest lines that say something.
 */
before: string | null, after: string | null, 
/**
 * Set for a line of a diff.
 */
edit: SpotEdit | null, };

/**
 * A failed result that is no test, with the fields of [`crate::TestResult`] that say where it ran.
 */
export type StandIn = { testId: string, standsFor: StandsFor, file: string, source: string, };

export type StandsFor = "start" | "command";

export type Step = { name: string, ms: number, 
/**
 * What the step found, in a few words.
 */
detail: string, };

export type Storage = { 
/**
 * `None` keeps all files for good.
 */
keepDays: number | null, 
/**
 * What pruning can remove, in bytes.
 */
runFiles: number, packages: number, clones: number, };

/**
 * What was reviewed, in the words that a person knows it by.
 */
export type Subject = { origin: Origin, 
/**
 * The clone's folder name, or the patch's file name.
 */
repoName: string, 
/**
 * The clone's absolute path. `None` for a saved patch.
 */
repoPath: string | null, 
/**
 * A branch name or the revision as the user gave it.
 */
baseName: string | null, headName: string | null, title: string, 
/**
 * What the change is meant to do: the user's words, or its commit messages.
 */
description: string, describedByUser: boolean, 
/**
 * The dot that ran it.
 */
dotId: string | null, 
/**
 * A check of the default branch, against where it stood before.
 */
afterMerge: boolean, 
/**
 * Set for a GitHub repo. After a merge, it is the PR that was merged.
 */
pull: Pull | null, 
/**
 * Those that its title, its branch or its description names.
 */
tickets: Array<Ticket>, 
/**
 * Names its line of pushes within the clone, where the branch's name does not: the branch
 * was renamed, or an earlier change had its name.
 */
series?: string, };

/**
 * What one framework was asked to run in one folder, or one JUnit report that was read.
 */
export type SuiteRun = { 
/**
 * Such as `pytest`, `Vitest in packages/web` or a report's file name.
 */
name: string, 
/**
 * Why every test ran, as a whole sentence. `None` when only `selected` ran.
 */
wholeBecause: string | null, 
/**
 * The test files that reach the change. They run first.
 */
selected: Array<SelectedTest>, 
/**
 * How many of its test files [`TestScope::Selected`] left out. A suite that only runs whole
 * counts as one.
 */
filesNotSelected: number, 
/**
 * The tests that ran on the base, and do not run with the change.
 */
missing: Array<MissingTest>, 
/**
 * Why none of its tests ran, in whole sentences.
 */
notRun: string | null, 
/**
 * Why some of its tests have no result, each in whole sentences.
 */
leftOut: Array<string>, 
/**
 * Whole sentences, such as on a fallback.
 */
notes: Array<string>, 
/**
 * The first run at head, without the install.
 */
ms: number, };

/**
 * How a test last showed a bug. Unlike a defect's text, it follows each push and no edit.
 */
export type Symptom = { 
/**
 * As [`crate::Bug::functions`].
 */
functions: Array<string>, 
/**
 * A hash of the expected and the actual result.
 */
values: string, standIns: Array<StandIn>, };

export type TelemetryOrder = { runId: string, tag?: string, };

/**
 * A test that the change leaves alone and may break.
 */
export type TestAtRisk = { id: string, file: string, 
/**
 * `None` when it is about the whole file.
 */
title: string | null, 
/**
 * A whole sentence with no file name.
 */
reason: string, 
/**
 * The test uses something that the change removes, so it belongs under Tests to update.
 */
needsUpdate: boolean, 
/**
 * The changed line that puts it at risk.
 */
citation: Citation, 
/**
 * Set when the test ran.
 */
result: CheckResult | null, };

export type TestFailure = { blame: Blame, 
/**
 * Why it is read that way, in whole sentences.
 */
verdict: string, attempts: Attempts, message: string, 
/**
 * From the assertion.
 */
expected: string | null, actual: string | null, 
/**
 * The stack trace, and what the test printed.
 */
output: string, 
/**
 * The bug that it shows.
 */
bugId: string | null, };

/**
 * A changed line that no test guards.
 */
export type TestGap = { path: string, line: number, reason: GapReason, area: string, 
/**
 * A whole sentence.
 */
detail: string, };

export type TestHistory = { runs: number, flaky: number, };

export type TestOptions = { scope: TestScope, allowNetwork: boolean, 
/**
 * Run the tests even where no sandbox works, without asking.
 */
allowUnsandboxed: boolean, 
/**
 * A running environment for browser tests, in place of starting the app.
 */
appUrl: string | null, 
/**
 * For each command. Default: that of the `tests:` block, or else 600.
 */
timeoutSeconds: number | null, 
/**
 * For each command with all that it starts.
 */
memoryMb: number, 
/**
 * For all that runs after the first report, without its installs. 0 turns that off.
 */
budgetSeconds: number, };

export type TestResult = { 
/**
 * From its file, suites and title, so it holds across runs.
 */
id: string, 
/**
 * Empty when its framework does not say.
 */
file: string, 
/**
 * The test's own name, without its suites.
 */
title: string, 
/**
 * The outermost first.
 */
suites: Array<string>, 
/**
 * What it checks in plain words, such as `Checkout: a coupon lowers the total`.
 */
label: string, 
/**
 * The name of the suite run that it came from.
 */
source: string, 
/**
 * The name of the Tests repo that holds it. `file` is then a path in that repo.
 */
testsRepo?: string, outcome: Outcome, 
/**
 * `None` when it was not run on the base.
 */
onBase: BaseOutcome | null, ms: number | null, 
/**
 * Set for a failed or a flaky test.
 */
failure: TestFailure | null, 
/**
 * Why a skipped test did not run, where its framework says.
 */
skip?: Skip, 
/**
 * Set when it has been flaky in earlier runs of this repo.
 */
history: TestHistory | null, 
/**
 * Set when it is no test. Such a result may be listed only while it fails.
 */
standsFor?: StandsFor, };

export type TestScope = "none" | "selected" | "all";

/**
 * The mark that shows on one finding of a run, as the run's report tells of it.
 */
export type TesterResult = { findingId: string, title: string, verdict: Verdict, note: string | null, 
/**
 * Its code has changed since, so it says nothing of this run.
 */
tryAgain: boolean, };

/**
 * End-to-end tests that are kept apart from the code.
 */
export type TestsRepo = { path: string, 
/**
 * Default: the clone's default branch.
 */
branch: string | null, };

/**
 * How far the tests had come when a report was made.
 */
export type TestsState = "waiting" | "running" | "stopped" | "done";

export type Texts = { texts: Array<string>, };

/**
 * An issue in a tracker. Others wrote its text, which is masked.
 */
export type Ticket = { 
/**
 * Such as `SHOP-12` or `acme/shop#12`.
 */
key: string, title: string, body: string, url: string, };

export type Tokens = { input: number, output: number, 
/**
 * The back end gave no count, so these come from the length of the text.
 */
estimated: boolean, };

export type ToolMode = "none" | "read";

export type Tracker = { "kind": "none" } | { "kind": "folder", path: string, } | { "kind": "jira" } & JiraProject | { "kind": "linear" } & LinearTeam | { "kind": "github" } & GithubIssues;

/**
 * What a service offers for a dot's tracker, as far as its settings are filled in.
 */
export type TrackerChoices = { teams: Array<Choice>, projects: Array<Choice>, issueTypes: Array<Choice>, requiredFields: Array<RequiredField>, };

export type TrackerConnectionRef = { url: string, };

export type TrackerQuery = { tracker: Tracker, };

export type TrackerService = "jira" | "linear";

/**
 * A test that passed. One that fails is an error.
 */
export type TrackerTest = { 
/**
 * A whole sentence.
 */
result: string, };

/**
 * Each draft lies in one.
 */
export type Tray = "waiting" | "not-sent" | "done";

export type Trial = { name: string, passed: boolean, detail: string, ms: number, };

export type TribunalOptions = { skipLenses: Array<string>, 
/**
 * A SPEC for all lenses but appsec, architecture and reliability.
 */
lighterModel: string | null, };

export type Unmark = { runId: string, findingId: string, 
/**
 * Any verdict of the kind to take back.
 */
verdict: Verdict, };

export type UnreadFile = { path: string, 
/**
 * Such as `lines 10 to 42` or `removed line 7`. Empty when none of it was read.
 */
ranges: Array<string>, };

export type Verdict = "not-a-risk" | "pass" | "fail" | "blocked" | "intended" | "bug";

/**
 * What the window says in place of words that name a flag, a JSON field or an id. Those help in a
 * terminal or a script, but a person in the window has never seen them.
 */
export type WindowWording = { message: string | null, hint: string | null, };

/**
 * A file of a deep dive's scope map.
 */
export type WiredFile = { path: string, 
/**
 * Those of the scope map that it imports.
 */
imports: Array<string>, 
/**
 * From 1.
 */
mission: number, };

export interface Commands {
  getOverview: { input: Nothing; output: Overview };
  inspectRepo: { input: FolderRef; output: RepoInfo };
  maskTexts: { input: Texts; output: Array<string> };
  demo: { input: Nothing; output: Demo };
  listRuns: { input: RunQuery; output: RunList };
  getRun: { input: RunRef; output: RunPage | null };
  getPreview: { input: PreviewQuery; output: string | null };
  getRunContext: { input: RunRef; output: RunContext };
  getLiveRun: { input: LiveQuery; output: LiveRun | null };
  getLog: { input: LogQuery; output: LogPart };
  listExchanges: { input: RunRef; output: Array<ExchangeRow> };
  getExchange: { input: ExchangeRef; output: Exchange };
  getScreenshot: { input: ArtifactRef; output: string };
  getPastedScreenshot: { input: ScreenshotRef; output: string };
  getDiff: { input: DiffQuery; output: Array<FileDiff> };
  review: { input: ReviewRequest; output: RunRef };
  checkAgain: { input: RunRef; output: RunRef };
  cancelRun: { input: RunRef; output: boolean };
  answerUnsandboxed: { input: SandboxAnswer; output: null };
  deleteRun: { input: RunRef; output: null };
  mark: { input: NewMark; output: RunContext };
  unmark: { input: Unmark; output: RunContext };
  listAudits: { input: Nothing; output: Array<AuditSummary> };
  getAudit: { input: RunRef; output: AuditPage };
  exportAudit: { input: AuditExport; output: Export };
  previewAudit: { input: AuditOrder; output: AuditPreview };
  startAudit: { input: AuditOrder; output: RunRef };
  answerAudit: { input: AuditAnswer; output: null };
  cancelAudit: { input: RunRef; output: boolean };
  resumeAudit: { input: AuditResume; output: null };
  deleteAudit: { input: RunRef; output: null };
  markFinding: { input: FindingMark; output: null };
  fileFindings: { input: FindingSelection; output: FiledFindings };
  branchAudit: { input: AuditBranch; output: string };
  writeTelemetry: { input: TelemetryOrder; output: Export };
  getEvals: { input: Nothing; output: Evals };
  getEvalStatus: { input: Nothing; output: EvalStatus };
  getEvalResult: { input: ResultRef; output: EvalResult };
  compareEvals: { input: ResultPair; output: EvalChanges };
  getFixture: { input: FixtureRef; output: FixturePage };
  startEval: { input: EvalOrder; output: EvalStatus };
  cancelEval: { input: Nothing; output: null };
  deleteEval: { input: ResultRef; output: null };
  addMissedBug: { input: MissedBug; output: Candidate };
  dismissCandidate: { input: CandidateRef; output: null };
  makeFixture: { input: FixtureOrder; output: FixtureRef };
  deleteFixture: { input: FixtureRef; output: null };
  exportFixtures: { input: FolderRef; output: ExportedFixtures };
  listDots: { input: Nothing; output: Array<DotStatus> };
  getDot: { input: DotRef; output: DotStatus };
  addDot: { input: NewDot; output: DotRuns };
  updateDot: { input: DotUpdate; output: Dot };
  updateReviewOptions: { input: ReviewUpdate; output: ReviewOptions };
  pauseDot: { input: DotPause; output: Dot };
  checkDot: { input: DotCheck; output: DotRuns };
  deleteDot: { input: DotRef; output: null };
  listGithub: { input: Nothing; output: Array<GithubStatus> };
  connectGithub: { input: NewGithub; output: GithubStatus };
  disconnectGithub: { input: ServerRef; output: null };
  testGithub: { input: GithubRef; output: GithubAccess };
  listDrafts: { input: DraftQuery; output: DraftList };
  getDraft: { input: DraftRef; output: DraftPage };
  listDecisions: { input: Page; output: Array<Decision> };
  exportDefects: { input: ExportQuery; output: Export };
  decideDrafts: { input: DraftDecision; output: Decided };
  editDraft: { input: DraftEdit; output: DraftPage };
  listTrackerConnections: { input: Nothing; output: Array<ConnectedTracker> };
  connectTracker: { input: NewTrackerConnection; output: TrackerTest };
  testTrackerConnection: { input: TrackerConnectionRef; output: TrackerTest };
  disconnectTracker: { input: TrackerConnectionRef; output: null };
  getTrackerChoices: { input: TrackerQuery; output: TrackerChoices };
  testTracker: { input: TrackerQuery; output: TrackerTest };
  getStorage: { input: Nothing; output: Storage };
  setKeeping: { input: Keeping; output: null };
  prune: { input: Nothing; output: null };
  testModel: { input: ModelChoice; output: Fitness };
  listKeys: { input: Nothing; output: Array<KeyStatus> };
  saveKey: { input: NewKey; output: KeyStatus };
  removeKey: { input: KeyRef; output: KeyStatus };
}
