import assert from "node:assert/strict";
import { test } from "node:test";
import { coverageOf } from "../../src-tauri/crates/runner/drivers/probe/node/report/result.mjs";
import { TOOLS } from "./engine.mjs";

const part = (name) => import(`../../src-tauri/crates/runner/drivers/probe/node/${name}.mjs`);
const { Random } = await part("search/random");
const { sampleOf } = await part("search/patterns");
const { quote } = await part("report/print");
const { instrument } = await part("source/points");
const { rewriteTest } = await part("record/rewrite");
const { Recorder } = await part("record/recorder");
const { Tools } = await part("source/tools");

test("a sample matches its pattern", () => {
  const random = new Random(1);
  for (const pattern of [/^\d{2,4}-(a|b+)?$/, /^(?:[^\s"]\w*\.){2}x$/, /^\p{Lu}[\u0400-\u04ff]+$/u])
    for (let round = 0; round < 200; round++)
      assert.match(sampleOf(pattern.source, random), pattern);
});

test("any piece of a pattern gives a sample of bounded length", () => {
  const random = new Random(3);
  const pieces = [
    ..."()[]|*+?^$\\a😀",
    "{99}",
    "{3,1}",
    "(?<n>",
    "(?!",
    "\\p{",
    "\\u{fffff}",
    "\\1",
  ];
  for (let round = 0; round < 2000; round++) {
    const source = Array.from({ length: random.below(10) }, () => random.pick(pieces)).join("");
    assert.ok(sampleOf(source, random).length < 10_000, source);
  }
});

test("quoted text reads back the same, and stays on one line", () => {
  const random = new Random(2);
  const pieces = [..."\"'`\\${}\n\r\u2028\0 a\u00a0😀", "\ud83d"];
  for (let round = 0; round < 500; round++) {
    const text = Array.from({ length: random.below(8) }, () => random.pick(pieces)).join("");
    assert.equal(new Function(`return ${quote(text)}`)(), text);
    assert.doesNotMatch(quote(text), /[\n\r\u2028]/);
  }
});

test("instrumented and rewritten code does what it did", () => {
  const tools = new Tools(TOOLS);
  const random = new Random(3);
  const expression = (depth) => {
    const inner = () => (depth ? expression(depth - 1) : String(random.below(3)));
    return random.pick([
      () => `(${inner()}?${inner()}:${inner()})`,
      () => `(${inner()}&&${inner()})`,
      () => `((x)=>({x,y:${inner()}}))(${inner()}).y`,
      () => `log.push(${inner()})`,
      () => `(log)["at"](${inner()})`,
      () => `log.none?.(${inner()}).more()`,
      () => `new Array(1,${inner()}).concat(${inner()}).length`,
    ])();
  };
  const statement = (depth) => {
    const inner = () => (depth ? statement(depth - 1) : `log.push(${expression(2)});`);
    return random.pick([
      () => `if(${expression(1)})${inner()}else ${inner()}`,
      () => `for(let i=0;i<2;i++)${inner()}`,
      () => `{l${depth}:for(const a of[1,2]){${inner()}continue l${depth}}}`,
      () => `switch(${expression(1)}){case 1:${inner()}default:${inner()}}`,
      () => `try{${inner()}throw 1}catch{}`,
      () => `(function(){"use strict";log.push(this);${inner()}})();`,
    ])();
  };
  for (let round = 0; round < 200; round++) {
    const source = `const log=[];${statement(2)}return log`;
    const run = (code, hooks) => new Function("__probe", code)(hooks);
    const expected = run(source);
    const { code } = instrument(source, tools.parse(source), "a.js", 0, new Map());
    assert.deepEqual(
      run(code, () => {}),
      expected,
      source,
    );
    const rewritten = rewriteTest(source, tools.parse(source), []);
    assert.deepEqual(run(rewritten, new Recorder([], () => {})), expected, source);
  }
});

test("a search that the clock ends early says so, unless it has got far", () => {
  const job = { generated: [], files: [{ path: "a.js", oldPath: "a.js", deleted: false }] };
  const ranOutOfTime = (reached, calls, isLate) => {
    const functions = [{ path: "a.js", name: "fee", calls: reached }];
    const search = { functions, calls, failures: {}, reachedLines: {} };
    return coverageOf(job, [search], isLate).ranOutOfTime;
  };
  assert.deepEqual([ranOutOfTime(0, 5000, true), ranOutOfTime(9, 40, true)], [true, true]);
  assert.deepEqual([ranOutOfTime(0, 40, false), ranOutOfTime(9, 5000, true)], [false, false]);
});
