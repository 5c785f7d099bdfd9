import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./",
  build: {
    // The CSP allows no `data:` URLs, so every asset stays a file.
    assetsInlineLimit: 0,
    // A library's "use client" means nothing in an app with no server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  test: { css: { include: [/tokens\.css/] } },
});
