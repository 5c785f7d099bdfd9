import type { Content, FileStatus, ReviewedFile } from "../../../generated/api";
import type { Tone } from "../../../lib/tone";

export interface FileMark {
  label: string;
  tone: Tone;
}

const STATUS: Record<FileStatus, FileMark | null> = {
  modified: null,
  added: { label: "New", tone: "success" },
  deleted: { label: "Deleted", tone: "danger" },
  renamed: { label: "Renamed", tone: "neutral" },
  copied: { label: "Copied", tone: "neutral" },
};

const CONTENT: Record<Content, { mark: FileMark | null; noLines: string }> = {
  text: { mark: null, noLines: "No line changed." },
  binary: { mark: { label: "Binary", tone: "neutral" }, noLines: "A binary file has no lines." },
  symlink: { mark: { label: "Symlink", tone: "neutral" }, noLines: "This is a symbolic link." },
  submodule: { mark: { label: "Submodule", tone: "neutral" }, noLines: "This is a submodule." },
  "too-large": {
    mark: { label: "Not read: too large", tone: "warning" },
    noLines: "This file is over the size limit, so the review did not read it.",
  },
  missing: {
    mark: { label: "Not read: missing", tone: "warning" },
    noLines: "This file's content is not in the clone, or could not be read.",
  },
};

/** What sets a file apart from a plain edit. */
export function marksOf({ status, content, modeChange }: ReviewedFile): FileMark[] {
  const mode: FileMark | null = modeChange && {
    label: `Mode ${modeChange.from} → ${modeChange.to}`,
    tone: "neutral",
  };
  return [STATUS[status], CONTENT[content].mark, mode].filter((mark) => mark !== null);
}

export function whyNoLines(file: ReviewedFile): string {
  return CONTENT[file.content].noLines;
}
