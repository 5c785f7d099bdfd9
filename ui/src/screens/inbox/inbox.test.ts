import { expect, test } from "vitest";
import type { DecidedDraft } from "../../generated/api";
import { mayDecide, nextAfter, notSent, trayOf } from "./drafts";
import { changesOf, fieldsOf, isChanged } from "./edits";

test("after a decision the next draft down opens, or else the next one up", () => {
  const ids = ["a", "b", "c", "d"];
  expect(nextAfter(ids, "b", ["b"])).toBe("c");
  expect(nextAfter(ids, "b", ["b", "c"])).toBe("d");
  expect(nextAfter(ids, "c", ["c", "d"])).toBe("b");
  expect(nextAfter(ids, "b", ["a"])).toBe("b");
  expect(nextAfter(ids, "elsewhere", ["elsewhere"])).toBe("a");
  expect(nextAfter(ids, "a", ids)).toBeUndefined();
});

test("only the owner lets untrusted code run", () => {
  expect(mayDecide({ kind: "run_untrusted" }, false)).toBe(false);
  expect(mayDecide({ kind: "run_untrusted" }, true)).toBe(true);
  expect(mayDecide({ kind: "file_defect" }, false)).toBe(true);
});

test("an edit sends what changed and nothing else", () => {
  const before = { ...fieldsOf({ title: "Old", defect: null, body: null }), expected: "Ten" };
  expect(isChanged({ before, now: { ...before } })).toBe(false);
  const now = { ...before, labels: " cart,, urgent ", steps: "Open it\n\n Pay \n", expected: "" };
  expect(isChanged({ before, now })).toBe(true);
  expect(changesOf({ before, now })).toEqual({
    labels: ["cart", "urgent"],
    steps: ["Open it", "Pay"],
    expected: "",
  });
});

test("an approval that waits for its service lies under Not sent", () => {
  const sending = { byRule: false, unsureSince: null, waits: 0, delay: null };
  expect(trayOf({ state: "approved", sending })).toBe("done");
  expect(trayOf({ state: "approved", sending: { ...sending, waits: 1 } })).toBe("not-sent");
  expect(trayOf({ state: "rejected", sending: { ...sending, waits: 1 } })).toBe("done");
});

test("a retry that failed or has to wait is not told of as approved", () => {
  const sent = { id: "a", title: "", state: "sent", note: null, sendAt: null, isDelayed: false };
  const drafts = [
    sent,
    { ...sent, id: "b", state: "failed" },
    { ...sent, id: "c", state: "approved", isDelayed: true },
  ] as DecidedDraft[];
  expect(notSent(drafts).map(({ id }) => id)).toEqual(["b", "c"]);
});
