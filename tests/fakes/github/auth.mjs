// Who calls, and what they may do.
import { createVerify } from "node:crypto";

function isAppJwt(app, token) {
  const [head, claims, signature] = token.split(".");
  const verifier = createVerify("RSA-SHA256").update(`${head}.${claims}`);
  if (!app || !signature || !verifier.verify(app.publicKey, signature, "base64url")) return false;
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const seconds = Date.now() / 1000;
  return Number(iss) === app.id && iat <= seconds && exp > seconds && exp <= seconds + 600;
}

/** Undefined for credentials that are wrong. */
export function callerOf(state, authorization) {
  if (!authorization) return { kind: "nobody" };
  const [scheme, value] = authorization.split(" ");
  const token = scheme === "Basic" ? atob(value).split(":")[1] : value;
  const login = state.tokens[token];
  if (login) return { kind: login.endsWith("[bot]") ? "installation" : "token", login };
  return isAppJwt(state.app, token) ? { kind: "jwt" } : undefined;
}

/** A permission is "jwt", or like "issues:write". */
export function may(state, caller, permission) {
  if (permission === "jwt" || caller.kind === "jwt") return permission === caller.kind;
  if (permission === "checks:write" && caller.kind !== "installation") return false;
  if (caller.kind === "nobody") return permission.endsWith(":read");
  return !state.denied.includes(permission);
}
