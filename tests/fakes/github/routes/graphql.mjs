// Runs each query on GitHub's own GraphQL schema, which refuses what GitHub would.
import { readFileSync } from "node:fs";

import { refusal, user } from "../state.mjs";

const FILE = "../../node_modules/@octokit/graphql-schema/schema.graphql";
let schema;

function commentNode({ body, edits }) {
  // A comment that nobody has edited has no history, and the newest edit comes first.
  const history = (edits.length > 1 ? edits.toReversed() : []).map(({ editor, ...edit }) => ({
    ...edit,
    editor: { __typename: user(editor).type, login: editor.replace("[bot]", "") },
  }));
  const userContentEdits = ({ first, after = 0 }) => {
    const end = Number(after) + first;
    const pageInfo = { hasNextPage: end < history.length, endCursor: String(end) };
    return { nodes: history.slice(Number(after), end), pageInfo };
  };
  return { __typename: "IssueComment", body, userContentEdits };
}

async function run({ state, body: { query, variables } }) {
  const { buildSchema, graphql } = await import("graphql");
  schema ??= buildSchema(readFileSync(new URL(FILE, import.meta.url), "utf8"), {
    assumeValid: true,
  });
  const comments = Object.values(state.repos).flatMap((repo) => repo.comments);
  const node = ({ id }) => comments.filter((it) => it.node_id === id).map(commentNode)[0];
  const result = await graphql({
    schema,
    source: query,
    variableValues: variables,
    rootValue: { node },
  });
  state.violations.push(...(result.errors ?? []).map((error) => `GraphQL: ${error.message}`));
  return result.errors ? refusal(422, result.errors[0].message) : { body: result };
}

export const routes = { "POST /graphql": ["pull_requests:read", run] };
