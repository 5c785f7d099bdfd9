// A Jira of our own, as Cloud or as Data Center, with one project: SHOP. Its pages are short.
import { adfFaults, openApiFaults } from "./jira-schemas.mjs";
import { Service } from "./service.mjs";

export const JIRA_TOKEN = "jira-test-token";
export const JIRA_EMAIL = "tester@example.test";
const PAGE = 2;
const TYPES = [
  { id: "1", name: "Task" },
  { id: "2", name: "Sub-task", subtask: true },
  { id: "3", name: "Bug" },
];
const PROJECTS = ["PAY", "WEB", "SHOP"].map((key) => ({
  key,
  name: `${key[0]}${key.slice(1).toLowerCase()}`,
}));

const refusal = (status, message, errors = {}) => ({
  status,
  body: { errorMessages: message ? [message] : [], errors },
});
const field = (fieldId, more) => ({ fieldId, name: fieldId, required: false, schema: {}, ...more });
const named = (key, ...names) => names.map((name, at) => ({ id: String(at + 1), [key]: name }));

export const REQUIRED_FIELDS = [
  field("customfield_7", {
    name: "Found in",
    required: true,
    schema: { type: "option" },
    allowedValues: named("value", "Staging", "Production"),
  }),
  field("customfield_8", {
    name: "Impact",
    required: true,
    schema: {
      type: "string",
      custom: "com.atlassian.jira.plugin.system.customfieldtypes:textarea",
    },
  }),
];

export class FakeJira extends Service {
  issues = [];
  fields = [
    ...["project", "issuetype", "summary", "reporter"].map((id) => field(id, { required: true })),
    field("description"),
    field("labels"),
    field("priority", {
      required: true,
      hasDefaultValue: true,
      allowedValues: named("name", "Highest", "High", "Medium"),
    }),
  ];
  isPublic = false;
  /** While it is set, a search misses new issues. */
  isIndexBehind = false;
  denied = [];

  constructor(isCloud = true) {
    super();
    this.isCloud = isCloud;
  }

  /** Returns its key. */
  add({ title, body, labels = ["localdost"] }) {
    const text = { type: "paragraph", content: [{ type: "text", text: body }] };
    const description = this.isCloud ? { version: 1, type: "doc", content: [text] } : body;
    return this.#store({ summary: title, description, labels }).key;
  }

  /** Each issue in the shape that all fakes give. */
  list() {
    return this.issues.map(({ key, fields, comments }) => ({
      key,
      title: fields.summary,
      body: JSON.stringify(fields.description),
      labels: fields.labels,
      comments: comments.map(({ body }) => JSON.stringify(body)),
      files: fields.attachment.map(({ filename }) => filename),
    }));
  }

  close(key) {
    this.issues.find((it) => it.key === key).fields.status.statusCategory.key = "done";
  }

  #store(fields) {
    const issue = {
      key: `SHOP-${this.issues.length + 1}`,
      fields: { ...fields, attachment: [], status: { statusCategory: { key: "new" } } },
      comments: [],
      isIndexed: !this.isIndexBehind,
    };
    this.issues.push(issue);
    return issue;
  }

  async answer(request) {
    const { method, url, headers, body } = request;
    const [, version, path] = /^\/rest\/api\/(\d)\/(.*)/.exec(url.pathname) ?? [];
    if (version !== (this.isCloud ? "3" : "2")) return refusal(404, "No such page");
    if (this.isCloud) this.violations.push(...openApiFaults(request));
    const line = `${method} ${path}`;
    if (line === "GET project/SHOP" && this.isPublic) return { body: PROJECTS[2] };
    const expected = this.isCloud
      ? `Basic ${btoa(`${JIRA_EMAIL}:${JIRA_TOKEN}`)}`
      : `Bearer ${JIRA_TOKEN}`;
    if (headers.authorization !== expected) return refusal(401, "Client must be authenticated");

    const query = Object.fromEntries(url.searchParams);
    const page = (name, rows) => {
      const startAt = Number(query.startAt ?? 0);
      return { body: { startAt, total: rows.length, [name]: rows.slice(startAt, startAt + PAGE) } };
    };
    const [, key, part = ""] = /^issue\/(SHOP-\d+)(\/\w+)?$/.exec(path) ?? [];
    const issue = this.issues.find((it) => it.key === key);
    if (key && !issue) return refusal(404, "Issue does not exist");
    switch (key ? `${method} KEY${part}` : line) {
      case "GET myself":
        return { body: { displayName: "Test Account" } };
      case this.isCloud && "GET project/search":
        return page("values", PROJECTS);
      case !this.isCloud && "GET project":
        return { body: PROJECTS };
      case "GET mypermissions": {
        const held = query.permissions
          .split(",")
          .map((it) => [it, { havePermission: !this.denied.includes(it) }]);
        return { body: { permissions: Object.fromEntries(held) } };
      }
      case "GET issue/createmeta/SHOP/issuetypes":
        return page(this.isCloud ? "issueTypes" : "values", TYPES);
      case "GET issue/createmeta/SHOP/issuetypes/1":
      case "GET issue/createmeta/SHOP/issuetypes/3":
        return page(this.isCloud ? "fields" : "values", this.fields);
      case !this.isCloud && "GET search":
        return page("issues", this.#search(query.jql, query.fields?.split(",")));
      case this.isCloud && "POST search/jql": {
        const [rows, start] = [
          this.#search(body.jql, body.fields),
          Number(body.nextPageToken ?? 0),
        ];
        const isLast = start + PAGE >= rows.length;
        const nextPageToken = isLast ? undefined : String(start + PAGE);
        return { body: { issues: rows.slice(start, start + PAGE), isLast, nextPageToken } };
      }
      case "POST issue":
        return this.#create(body.fields);
      case "GET KEY":
        return { body: shown(issue, query.fields.split(",")) };
      case "GET KEY/comment":
        return page("comments", issue.comments);
      case "POST KEY/comment":
        if (this.#textFault(body.body)) return refusal(400, this.#textFault(body.body));
        issue.comments.push({ id: String(issue.comments.length + 1), body: body.body });
        return { status: 201, body: issue.comments.at(-1) };
      case "POST KEY/attachments": {
        if (headers["x-atlassian-token"] !== "no-check") return refusal(403, "XSRF check failed");
        const file = (await new Response(request.bytes, { headers }).formData()).get("file");
        issue.fields.attachment.push({ filename: file.name, size: file.size });
        return { body: issue.fields.attachment.slice(-1) };
      }
      default:
        return refusal(404, "Not found");
    }
  }

  #textFault(text) {
    if (this.isCloud) this.violations.push(...adfFaults(text));
    else if (typeof text !== "string") return "It must be a string";
    return JSON.stringify(text).length > 32767 ? "The entered text is too long" : undefined;
  }

  #create(fields) {
    if (this.denied.includes("CREATE_ISSUES")) return refusal(403, "Forbidden");
    const errors = {};
    for (const { fieldId, required, hasDefaultValue, allowedValues, schema } of this.fields) {
      const value = fields[fieldId];
      if (value === undefined) {
        if (required && !hasDefaultValue && fieldId !== "reporter")
          errors[fieldId] = "It is required.";
      } else if (allowedValues?.every(({ id }) => id !== value.id))
        errors[fieldId] = "No such choice.";
      else if (fieldId === "description" || schema.custom) errors[fieldId] = this.#textFault(value);
    }
    for (const id of Object.keys(fields)) {
      if (this.fields.every(({ fieldId }) => fieldId !== id))
        errors[id] = "It is not on the screen.";
    }
    if (!/^.{1,254}$/.test(fields.summary)) errors.summary = "It must be one short line.";
    if (fields.labels?.some((label) => /\s/.test(label))) errors.labels = "It has a space.";
    if (Object.values(errors).some(Boolean)) return refusal(400, "", errors);
    return { status: 201, body: { key: this.#store(fields).key } };
  }

  #search(jql, names) {
    const tests = jql
      .replace(/ ORDER BY created DESC$/, "")
      .split(" AND ")
      .map((clause) => {
        const [, name, value] = /^(\w+ [=~]) "([\w-]+)"$/.exec(clause) ?? ["", clause];
        const test = {
          "project =": () => value === "SHOP",
          "labels =": ({ labels }) => labels?.includes(value),
          "description ~": ({ description }) =>
            JSON.stringify(description).split(/\W/).includes(value),
          "statusCategory != Done": ({ status }) => status.statusCategory.key !== "done",
        }[name];
        if (!test) throw new Error(`The fake cannot read this JQL: ${clause}`);
        return test;
      });
    const indexed = this.issues.filter((it) => it.isIndexed || !this.isIndexBehind);
    const found = indexed.filter(({ fields }) => tests.every((test) => test(fields)));
    return found.reverse().map((issue) => shown(issue, names));
  }
}

/** Only the fields that were asked for. */
function shown({ key, fields }, names = []) {
  return { key, fields: Object.fromEntries(names.map((name) => [name, fields[name] ?? null])) };
}
