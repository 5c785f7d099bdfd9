import { expect, test } from "vitest";
import { NO_CHOICE, modelProblems, toChoice, toModelForm } from "./choice";

test("each SPEC comes back from the picker as it went in", () => {
  const specs = [null, "none", "mock", "ollama:qwen3:8b", "claude-cli", "command:/a b/c:d --x"];
  for (const model of specs) {
    expect(toChoice(toModelForm({ ...NO_CHOICE, model }))).toEqual({ ...NO_CHOICE, model });
  }
  const full = { model: "openai:m", modelUrl: "http://box:8080/v1", contextTokens: 8192 };
  expect(toChoice(toModelForm(full))).toEqual(full);
});

test("what a back end does not show is neither sent nor faulted", () => {
  const form = { kind: "none", name: "m", url: "box", contextTokens: "8k" } as const;
  expect(toChoice(form)).toEqual({ ...NO_CHOICE, model: "none" });
  expect(modelProblems(form)).toEqual({});
  expect(Object.keys(modelProblems({ ...form, kind: "openai", name: " " }))).toEqual([
    "modelName",
    "modelUrl",
    "contextTokens",
  ]);
});
