import { defineConfig } from "@playwright/test";
import { BASE, launchOptions, PORT, SITE } from "./tests/browser";

export default defineConfig({
  testDir: "tests",
  timeout: 90_000,
  expect: { timeout: 30_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: { baseURL: SITE, launchOptions, serviceWorkers: "block" },
  webServer: { command: `vite preview --port ${PORT} --strictPort --base ${BASE}`, url: SITE },
});
