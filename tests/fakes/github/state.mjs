// All that the fake knows. A routes file may keep more of its own on the state or on a repo.

export function newState(folder) {
  return {
    folder,
    url: "",
    lastId: 1000,
    /** By full name. */
    repos: {},
    /** Each token with its user. */
    tokens: { "tester-token": "tester" },
    app: null,
    /** Permissions that no caller has, such as "statuses:write". */
    denied: [],
    faults: [],
    requests: [],
    violations: [],
  };
}

export const newId = (state) => ++state.lastId;

/** GitHub's times have whole seconds. */
export const now = () => new Date().toISOString().replace(/\.\d+/, "");

export const user = (login) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

export const refusal = (status, message) => ({ status, body: { message } });

export const foundOr404 = (body) => (body ? { body } : refusal(404, "Not Found"));
