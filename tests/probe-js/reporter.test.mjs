// How the test runners' reporters read the values out of a failed `expect`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const driver = (name) => import(`../../src-tauri/crates/runner/drivers/${name}`);
// The reporter reads its job as it loads, and any JSON will do.
process.env.LOCALDOST_JOB = fileURLToPath(new URL("../../ui/package.json", import.meta.url));
const { valuesIn } = (await driver("node/events.cjs")).default;
const { Random } = await driver("probe/node/search/random.mjs");

const PIECES = ["Expected", "Received", ":", " ", "- ", "+ ", "@", '"', "{", "1", "😀", "\\"];
const textOf = (random, pieces, most) =>
  Array.from({ length: random.below(most) }, () => random.pick(pieces)).join("");

test("labelled values come back as they were printed", () => {
  const random = new Random(1);
  for (let round = 0; round < 500; round++) {
    const [expected, actual] = [0, 1].map(() => `"${textOf(random, PIECES, 8)}"`);
    const message = `expect(received).toBe(expected)\n\nExpected: ${expected}\nReceived: ${actual}\n`;
    assert.deepEqual(valuesIn(message), { expected, actual });
  }
});

test("a diff gives each side its own lines and the shared ones", () => {
  const random = new Random(2);
  for (let round = 0; round < 500; round++) {
    const lines = Array.from({ length: 1 + random.below(6) }, () => ({
      sign: random.pick([..."-+ "]),
      text: `${textOf(random, PIECES, 5)},`,
    }));
    const diff = lines.map(({ sign, text }) => `${sign} ${text}`).join("\n");
    const without = (other) =>
      lines.flatMap(({ sign, text }) => (sign === other ? [] : [text])).join("\n");
    const message = `- Expected  - 1\n+ Received  + 1\n\n${diff}\n`;
    assert.deepEqual(valuesIn(message), { expected: without("+"), actual: without("-") }, message);
  }
});

test("any message gives both values or neither", () => {
  const random = new Random(3);
  const pieces = [...PIECES, "\n", "\r\n", "\nExpected: ", "\n- Expected\n+ Received\n\n"];
  for (let round = 0; round < 2000; round++) {
    const { expected, actual } = valuesIn(textOf(random, pieces, 16));
    assert.equal(typeof expected, typeof actual);
  }
});
