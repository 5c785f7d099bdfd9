import type { Subject } from "../generated/api";

export function number(value: number): string {
  return value.toLocaleString("en-US");
}

/** For nouns whose plural adds an `s`. */
export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function duration(ms: number): string {
  if (ms < 10) return `${ms.toFixed(1)} ms`;
  if (Math.round(ms) < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function ago(timestamp: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(timestamp)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${count(minutes, "minute")} ago`;
  if (minutes < 60 * 24) return `${count(Math.floor(minutes / 60), "hour")} ago`;
  if (minutes < 60 * 24 * 30) return `${count(Math.floor(minutes / (60 * 24)), "day")} ago`;
  return new Date(timestamp).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** `shop · promo into main`, with whichever names the change has. */
export function subjectLine(subject: Pick<Subject, "repoName" | "baseName" | "headName">): string {
  const short = (name: string) => (/^[0-9a-f]{40}$/.test(name) ? name.slice(0, 7) : name);
  const head = subject.headName === null ? null : short(subject.headName);
  const base = subject.baseName === null ? null : short(subject.baseName);
  const sides = head && base ? `${head} into ${base}` : (head ?? (base && `against ${base}`));
  return visible(sides ? `${subject.repoName} · ${sides}` : subject.repoName);
}

/** Spells out control characters and direction marks, which can make a text read as another. */
export function visible(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return `‹U+${code}›`;
  });
}

/** As `visible`, for a text of several lines. */
export function visibleLines(text: string): string {
  return text.split(/\r?\n/).map(visible).join("\n");
}

/** A stored reason also serves the command line, and gives its flag in brackets. */
export function withoutFlags(reason: string): string {
  return reason.replace(/ \(--[a-z-]+( [\w-]+)?\)/g, "");
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
