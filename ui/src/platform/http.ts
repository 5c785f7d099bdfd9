// The transport of a browser, under `localdost serve`.
import { CommandError } from "./errors";
import { savedToken } from "./token";

const UNAUTHORIZED = 401;

let refused = false;
const listeners = new Set<() => void>();

/** Whether the server has turned the token away. It stays so until the page loads again. */
export function isRefused(): boolean {
  return refused;
}

export function onRefused(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function askServer<Answer>(name: string, input: unknown): Promise<Answer> {
  const response = await fetch(`api/commands/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${savedToken() ?? ""}`, "content-type": "application/json" },
    body: JSON.stringify(input),
  }).catch(() => {
    throw unanswered("localdost does not answer.");
  });
  if (response.status === UNAUTHORIZED) {
    refused = true;
    listeners.forEach((listener) => listener());
  }
  const answer: unknown = await response.json().catch(() => {
    throw unanswered(`Something other than localdost answered, with status ${response.status}.`);
  });
  if (!response.ok) throw CommandError.from(answer);
  return answer as Answer;
}

function unanswered(message: string): CommandError {
  const hint = "Check that localdost serve still runs, then try again.";
  return CommandError.from({ kind: "system", message, hint });
}
