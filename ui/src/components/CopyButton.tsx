import { useEffect, useState } from "react";
import { copyText } from "../platform";

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [outcome, setOutcome] = useState<string | null>(null);
  useEffect(() => {
    if (outcome === null) return;
    const timer = setTimeout(() => setOutcome(null), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);

  const copy = () => {
    copyText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Could not copy"),
    );
  };
  return (
    <button className="button" aria-live="polite" onClick={copy}>
      {outcome ?? label}
    </button>
  );
}
