// The model picker's state, and the SPEC that it stands for.
import type { ModelChoice } from "../../generated/api";

interface BackEnd {
  label: string;
  /** Where the code goes. */
  help: string;
  name?: { label: string; example: string; optional?: boolean };
  usualUrl?: string;
}

const modelName = (example: string, optional = false) => ({ label: "Model", example, optional });

const ALL = {
  default: {
    label: "Default",
    help: "Rules alone, unless LOCALDOST_LLM names a model.",
  },
  none: { label: "None: rules alone", help: "No model sees the code." },
  anthropic: {
    label: "Anthropic",
    help: "The change and the code around it go to Anthropic, with secrets masked.",
    name: modelName("The model's id"),
    usualUrl: "https://api.anthropic.com",
  },
  openai: {
    label: "OpenAI, or a compatible server",
    help: "The change and the code around it go to that server, with secrets masked.",
    name: modelName("The model's id"),
    usualUrl: "https://api.openai.com/v1",
  },
  ollama: {
    label: "Ollama",
    help: "The change and the code around it go to your Ollama server, with secrets masked.",
    name: modelName("As in ollama list"),
    usualUrl: "http://127.0.0.1:11434",
  },
  "claude-cli": {
    label: "The claude command",
    help: "It runs with its tools off, and sends the masked code to Anthropic.",
    name: modelName("The command's default", true),
  },
  "codex-cli": {
    label: "The codex command",
    help: "It runs with its tools off, and sends the masked code to OpenAI.",
    name: modelName("The command's default", true),
  },
  command: {
    label: "A program of your own",
    help: "It gets the masked request as JSON on standard input, and prints its answer.",
    name: { label: "Program", example: "/path/to/program" },
  },
  mock: {
    label: "Mock: canned answers",
    help: "It shows how a review looks, and finds nothing real.",
  },
} satisfies Record<string, BackEnd>;

export type Kind = keyof typeof ALL;
export const BACK_ENDS: Record<Kind, BackEnd> = ALL;

export interface ModelForm {
  kind: Kind;
  name: string;
  url: string;
  contextTokens: string;
}

export type ModelField = "modelName" | "modelUrl" | "contextTokens";

export const NO_CHOICE: ModelChoice = { model: null, modelUrl: null, contextTokens: null };

export function toModelForm({ model, modelUrl, contextTokens }: ModelChoice): ModelForm {
  const [kind = "", ...name] = (model ?? "").split(":");
  return {
    kind: Object.hasOwn(BACK_ENDS, kind) ? (kind as Kind) : "default",
    name: name.join(":"),
    url: modelUrl ?? "",
    contextTokens: String(contextTokens ?? ""),
  };
}

/** A field that the back end does not show is left out. */
export function toChoice(form: ModelForm): ModelChoice {
  const { name, usualUrl } = BACK_ENDS[form.kind];
  const spec = name && form.name.trim() ? `${form.kind}:${form.name.trim()}` : form.kind;
  return {
    model: form.kind === "default" ? null : spec,
    modelUrl: (usualUrl && form.url.trim()) || null,
    contextTokens: name && form.contextTokens.trim() ? Number(form.contextTokens) : null,
  };
}

/** Empty, or a number of tokens that the back end can store. */
export function isTokenCount(text: string, least: number): boolean {
  return text.trim() === "" || (/^\d{1,9}$/.test(text.trim()) && Number(text) >= least);
}

export function modelProblems(form: ModelForm): Partial<Record<ModelField, string>> {
  const { name, usualUrl } = BACK_ENDS[form.kind];
  const problems: Partial<Record<ModelField, string>> = {};
  if (name && !name.optional && form.name.trim() === "") {
    problems.modelName = `Name the ${name.label.toLowerCase()}.`;
  }
  if (usualUrl && !/^(https?:\/\/\S+)?$/.test(form.url.trim())) {
    problems.modelUrl = "Give an address that starts with http:// or https://.";
  }
  if (name && !isTokenCount(form.contextTokens, 1024)) {
    problems.contextTokens = "Give a whole number, 1024 or more.";
  }
  return problems;
}
