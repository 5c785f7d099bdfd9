// Checks each request against GitHub's own OpenAPI description.
import { readFileSync } from "node:fs";

import Ajv from "ajv";

const file = "../node_modules/@octokit/openapi/generated/api.github.com.json";
const openapi = JSON.parse(readFileSync(new URL(file, import.meta.url), "utf8"));
const options = { strict: false, validateFormats: false, validateSchema: false, meta: false };
// Parameters arrive as text.
const [forBodies, forText] = [new Ajv(options), new Ajv({ ...options, coerceTypes: true })];
const validators = new Map();

/** With each $ref replaced by what it names. */
function resolved(node) {
  if (Array.isArray(node)) return node.map(resolved);
  if (node === null || typeof node !== "object") return node;
  if (node.$ref) {
    const [, ...names] = node.$ref.split("/");
    return resolved(names.reduce((part, name) => part[name], openapi));
  }
  const entries = Object.entries(node).filter(([key]) => key !== "nullable" || node.type);
  return Object.fromEntries(entries.map(([key, value]) => [key, resolved(value)]));
}

function compile(name) {
  const [method, path] = name.split(" ");
  const operation = openapi.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub has no ${name}`);
  const parameters = resolved(operation.parameters ?? []);
  const closed = (place) => {
    const own = parameters.filter((it) => it.in === place);
    return forText.compile({
      properties: Object.fromEntries(own.map((it) => [it.name, it.schema])),
      required: own.filter((it) => it.required).map((it) => it.name),
      additionalProperties: false,
    });
  };
  const body = resolved(operation.requestBody?.content["application/json"]?.schema ?? {});
  // GitHub ignores a field that it does not know, which would hide a misspelling.
  const fields = body.properties ? { propertyNames: { enum: Object.keys(body.properties) } } : {};
  return {
    params: closed("path"),
    query: closed("query"),
    body: forBodies.compile({ ...body, ...fields }),
  };
}

/** What is wrong with a request, in sentences. GraphQL has its own check, in routes/graphql.mjs. */
export function checkRequest(name, { headers, ...parts }) {
  const faults = [];
  if (!headers["user-agent"]) faults.push("it has no User-Agent");
  if (headers["x-github-api-version"] !== "2022-11-28") faults.push("it pins no API version");
  if (name === "POST /graphql") return faults;
  if (!validators.has(name)) validators.set(name, compile(name));
  for (const [part, validate] of Object.entries(validators.get(name))) {
    if (!validate({ ...parts[part] })) {
      faults.push(forBodies.errorsText(validate.errors, { dataVar: part }));
    }
  }
  return faults;
}
