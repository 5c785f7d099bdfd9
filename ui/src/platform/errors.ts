import type { ApiError, ErrorKind, RefusedSetting } from "../generated/api";

function isApiError(value: unknown): value is ApiError {
  return (
    typeof value === "object" &&
    value !== null &&
    "kind" in value &&
    "message" in value &&
    "hint" in value
  );
}

/** What went wrong, and what to do next. */
export class CommandError extends Error implements ApiError {
  readonly kind: ErrorKind;
  readonly hint: string;
  readonly setting?: RefusedSetting;

  private constructor({ kind, message, hint, setting, inWindow }: ApiError) {
    super(inWindow?.message ?? message);
    this.kind = kind;
    this.hint = inWindow?.hint ?? hint;
    this.setting = setting;
  }

  static from(thrown: unknown): CommandError {
    if (isApiError(thrown)) return new CommandError(thrown);
    return new CommandError({
      kind: "system",
      message: thrown instanceof Error ? thrown.message : String(thrown),
      hint: "Try again. If it fails again, report it as a bug in localdost.",
    });
  }
}
