import { useEffect, useState } from "react";
import { ago } from "../lib/format";

export function Ago({ timestamp }: { timestamp: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={timestamp} title={new Date(timestamp).toLocaleString()}>
      {ago(timestamp, now)}
    </time>
  );
}
