import { Keys } from "./Keys";
import { TestModel } from "./TestModel";

/** The part of Settings. */
export function Models() {
  return (
    <>
      <p className="muted">
        A model is optional. Each dot and each new review chooses its own. Keys stay in the
        system&apos;s keyring, and are never shown again.
      </p>
      <Keys names={["anthropic", "openai"]} />
      <TestModel />
    </>
  );
}
