import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { manual } from "./build/manual.ts";

const built = new URL("../target/wasm32-unknown-unknown/web", import.meta.url);

export default defineConfig({
  // Every address is relative, so the site works under any path.
  base: "./",
  resolve: { alias: { "@wasm": fileURLToPath(built) } },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 600 },
  plugins: [
    manual(),
    VitePWA({
      injectRegister: false,
      manifest: {
        name: "Rec",
        short_name: "Rec",
        description: "A small language for recreational mathematics",
        theme_color: "#faf7f1",
        background_color: "#faf7f1",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      workbox: {
        globPatterns: ["**/*.{html,js,css,xz,svg,woff2}"],
        maximumFileSizeToCacheInBytes: 5 * 2 ** 20,
        // A new release waits until every tab is closed, so no tab mixes two of them.
        skipWaiting: false,
        clientsClaim: true,
        // Other pages may be served below this one's path.
        navigateFallback: null,
        ignoreURLParametersMatching: [/.*/],
      },
    }),
  ],
});
