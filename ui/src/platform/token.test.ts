import { expect, test } from "vitest";
import { tokenInLink } from "./token";

test("a token is read from a sign-in link, and from nothing else", () => {
  expect(tokenInLink("http://127.0.0.1:4319/#token=0a1b")).toBe("0a1b");
  expect(tokenInLink("#token=a%2Bb%26c+d")).toBe("a+b&c+d");
  for (const other of ["", "#token=", "#token=%zz", "#/runs?token=0a1b", "0a1b"]) {
    expect(tokenInLink(other)).toBeNull();
  }
});
