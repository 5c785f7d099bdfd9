// Checks requests against Jira Cloud's OpenAPI description, and rich text against ADF's schema.
import { readFileSync } from "node:fs";

import Ajv from "ajv";
import Draft4 from "ajv-draft-04";

import { vendorSchema } from "./service.mjs";

const options = { strict: false, validateFormats: false, validateSchema: false };
const adfFile = new URL(
  "../node_modules/.adf/package/dist/json-schema/v1/full.json",
  import.meta.url,
);
const isDocument = new Draft4(options).compile(JSON.parse(readFileSync(adfFile, "utf8")));

export const adfFaults = (document) =>
  isDocument(document) ? [] : [`It is no ADF: ${JSON.stringify(document).slice(0, 300)}`];

const source = vendorSchema("jira-cloud-v3.json");
export const hasOpenApi = source !== undefined;
const openapi =
  hasOpenApi && JSON.parse(source, (key, value) => (key === "nullable" ? undefined : value));
const ajv = new Ajv(options);
if (hasOpenApi) ajv.addSchema({ components: openapi.components }, "jira");

export function openApiFaults({ method, url, body }) {
  if (!hasOpenApi) return [];
  const fits = (path) => new RegExp(`${path.replace(/\{\w+\}/g, "[^/]+")}$`).test(url.pathname);
  const paths = Object.keys(openapi.paths).filter(fits);
  const path = paths.find((it) => !it.includes("{")) ?? paths[0];
  const operation = openapi.paths[path]?.[method.toLowerCase()];
  if (!operation) return [`Jira has no ${method} ${url.pathname}`];
  const faults = [];
  for (const [name, value] of url.searchParams) {
    const { schema } = operation.parameters?.find((it) => it.name === name) ?? {};
    const isWrong =
      (schema?.type === "integer" && !/^\d+$/.test(value)) ||
      schema?.enum?.includes(value) === false;
    if (!schema || isWrong) faults.push(`${path} takes no ${name}=${value}`);
  }
  const reference = operation.requestBody?.content["application/json"]?.schema.$ref;
  const validate = reference && ajv.getSchema(`jira${reference}`);
  if (validate && !validate(body)) faults.push(`${path}: ${ajv.errorsText(validate.errors)}`);
  return faults;
}
