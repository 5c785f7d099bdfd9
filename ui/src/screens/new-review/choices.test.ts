import { expect, test } from "vitest";
import { likelySides } from "./choices";

const sides = (branches: string[], defaultBranch: string | null, currentBranch: string | null) =>
  likelySides({ name: "shop", path: "shop", bare: false, branches, defaultBranch, currentBranch });

test("the form opens on the change that the user most likely means", () => {
  expect(sides(["new", "mine", "main"], "main", "mine")).toEqual({ base: "main", head: "mine" });
  expect(sides(["main", "origin/main", "origin/fix"], "main", "main").head).toBe("origin/fix");
  expect(sides(["main", "fix", "origin/main"], "origin/main", "main").head).toBe("fix");
  expect(sides(["localdost/audit-1a2b3c4d", "fix", "main"], "main", "main").head).toBe("fix");
  expect(sides([], null, null)).toEqual({ base: "HEAD", head: "HEAD" });
});
