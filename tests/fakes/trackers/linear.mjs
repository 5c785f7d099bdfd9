// A Linear of our own, with the teams OPS and SHOP. Its pages are short.
import { randomUUID } from "node:crypto";

import { buildSchema, getVariableValues, parse, validate, valueFromASTUntyped } from "graphql";

import { Service, vendorSchema } from "./service.mjs";

export const LINEAR_KEY = "lin_api_test";
const PAGE = 2;
const UUID_4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
const source = vendorSchema("linear-schema.graphql");
export const hasLinearSchema = source !== undefined;
let schema;

class Refusal extends Error {}

function schemaFaults(document, variables) {
  if (!hasLinearSchema) return [];
  schema ??= buildSchema(source, { assumeValid: true });
  const { errors = [] } = getVariableValues(
    schema,
    document.definitions[0].variableDefinitions,
    variables,
  );
  return [...validate(schema, document), ...errors].map(({ message }) => message);
}

/** Only what the query selects. A function is a field that takes arguments. */
function select(value, selectionSet, variables) {
  if (!selectionSet || value === null || value === undefined) return value ?? null;
  if (Array.isArray(value)) return value.map((it) => select(it, selectionSet, variables));
  const entries = selectionSet.selections.map((field) => {
    const given = field.arguments.map((it) => [
      it.name.value,
      valueFromASTUntyped(it.value, variables),
    ]);
    const own = value[field.name.value];
    const result = typeof own === "function" ? own(Object.fromEntries(given)) : own;
    return [field.name.value, select(result, field.selectionSet, variables)];
  });
  return Object.fromEntries(entries);
}

function fits(value, filter) {
  return Object.entries(filter ?? {}).every(([key, wanted]) => {
    if (key === "or") return wanted.some((it) => fits(value, it));
    if (key === "eq") return value === wanted;
    if (key === "eqIgnoreCase") return value.toLowerCase() === wanted.toLowerCase();
    if (key === "nin") return !wanted.includes(value);
    return fits(value?.[key], wanted);
  });
}

const connection =
  (rows, size = PAGE) =>
  ({ filter, after }) => {
    const [found, start] = [rows.filter((row) => fits(row, filter)), Number(after ?? 0)];
    const pageInfo = { hasNextPage: start + size < found.length, endCursor: String(start + size) };
    return { nodes: found.slice(start, start + size), pageInfo };
  };

function one(rows, id, type) {
  const row = rows.find((it) => it.id === id || it.identifier === id);
  if (!row) throw new Refusal(`Entity not found: ${type}`);
  return row;
}

function insert(rows, type, row) {
  const id = row.id ?? randomUUID();
  if (!UUID_4.test(id)) throw new Refusal("id must be a UUID");
  if (rows.some((it) => it.id === id)) throw new Refusal(`conflict on insert of ${type}`);
  rows.push({ ...row, id });
  return rows.at(-1);
}

export class FakeLinear extends Service {
  issues = [];
  comments = [];
  attachments = [];
  projects = ["Search", "Mobile", "Checkout"].map((name) => ({ id: randomUUID(), name }));
  teams = ["OPS", "SHOP"].map((key) => ({
    id: randomUUID(),
    key,
    name: `Team ${key.toLowerCase()}`,
    projects: connection(this.projects),
  }));
  /** One of another team, which an issue of SHOP cannot have. */
  labels = [{ id: randomUUID(), name: "Localdost", team: this.teams[0] }];
  #uploads = new Set();

  /** Returns its key. */
  add({ title, body }) {
    return this.#create({
      title,
      description: body,
      teamId: this.teams[1].id,
      projectId: this.projects[2].id,
    }).identifier;
  }

  /** Each issue in the shape that all fakes give. */
  list() {
    return this.issues.map((issue) => ({
      key: issue.identifier,
      title: issue.title,
      body: issue.description,
      labels: issue.labels.map(({ name }) => name),
      comments: this.comments.filter((it) => it.issue === issue).map(({ body }) => body),
      files: this.attachments.filter((it) => it.issue === issue).map(({ title }) => title),
    }));
  }

  close(key) {
    one(this.issues, key).state.type = "duplicate";
  }

  nameOf(request) {
    const operation = request.body && parse(request.body.query).definitions[0];
    return operation?.selectionSet.selections[0].name.value ?? super.nameOf(request);
  }

  answer({ method, url, headers, body }) {
    if (method === "PUT") {
      if (headers.authorization || headers["x-signed"] !== "yes") return { status: 403 };
      this.#uploads.add(url.pathname);
      return {};
    }
    const error = (status, message, type) => ({
      status,
      body: { errors: [{ message, extensions: { type, userError: true } }] },
    });
    if (headers.authorization !== LINEAR_KEY)
      return error(401, "Not authenticated", "authentication error");
    const document = parse(body.query);
    this.violations.push(...schemaFaults(document, body.variables));
    try {
      return {
        body: { data: select(this.#root(), document.definitions[0].selectionSet, body.variables) },
      };
    } catch (thrown) {
      if (thrown instanceof Refusal) return error(200, thrown.message, "invalid input");
      throw thrown;
    }
  }

  #create({ teamId, projectId, labelIds = [], ...rest }) {
    const team = one(this.teams, teamId, "Team");
    const labels = labelIds.map((id) =>
      one(
        this.labels.filter((it) => it.team === team),
        id,
        "IssueLabel",
      ),
    );
    const identifier = `${team.key}-${this.issues.length + 1}`;
    const issue = insert(this.issues, "Issue", {
      ...rest,
      team,
      labels,
      identifier,
      url: `${this.url}/acme/issue/${identifier}/title`,
      project: projectId && one(this.projects, projectId, "Project"),
      state: { type: "triage" },
      attachments: () => ({ nodes: this.attachments.filter((it) => it.issue === issue) }),
    });
    return issue;
  }

  #root() {
    const below = ({ issueId, ...rest }) => ({
      ...rest,
      issue: one(this.issues, issueId, "Issue"),
    });
    return {
      viewer: { name: "Test Account" },
      teams: connection(this.teams),
      team: ({ id }) => one(this.teams, id, "Team"),
      issueLabels: connection(this.labels, 250),
      issues: connection(this.issues.toReversed()),
      issue: ({ id }) => one(this.issues, id, "Issue"),
      comment: ({ id }) => one(this.comments, id, "Comment"),
      issueCreate: ({ input }) => ({ success: true, issue: this.#create(input) }),
      issueLabelCreate: ({ input: { name, teamId } }) => ({
        issueLabel: insert(this.labels, "IssueLabel", {
          name,
          team: one(this.teams, teamId, "Team"),
        }),
      }),
      commentCreate: ({ input }) => {
        const comment = insert(this.comments, "Comment", below(input));
        return {
          success: true,
          comment: Object.assign(comment, { url: `${comment.issue.url}#${comment.id}` }),
        };
      },
      fileUpload: () => {
        const assetUrl = `${this.url}/uploads/${randomUUID()}`;
        const headers = [{ key: "x-signed", value: "yes" }];
        return { uploadFile: { assetUrl, uploadUrl: `${assetUrl}?signature=1`, headers } };
      },
      attachmentCreate: ({ input }) => {
        if (!this.#uploads.has(new URL(input.url).pathname))
          throw new Error("It was not uploaded.");
        return { success: Boolean(insert(this.attachments, "Attachment", below(input))) };
      },
    };
  }
}
