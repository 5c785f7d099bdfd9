import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./lib/queries";
import { SignInGate } from "./platform/SignInGate";
import { App } from "./shell/App";
import { guardDoubleClicks } from "./shell/doubleClicks";
import { followTheme } from "./shell/theme";

followTheme();
guardDoubleClicks();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <SignInGate>
          <App />
        </SignInGate>
      </QueryClientProvider>
    </StrictMode>,
  );
}
