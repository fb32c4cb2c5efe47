import { defineConfig } from "vite";
import { offline } from "./build/offline.ts";

export default defineConfig({
  // Relative addresses let it be served from any folder.
  base: "./",
  build: { target: ["chrome105", "firefox115", "safari16"], modulePreload: false, assetsInlineLimit: 0 },
  worker: { format: "es" },
  plugins: [offline()],
});
