import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["dist", "src/engine/wasm"] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  {
    files: ["build/service-worker.js"],
    languageOptions: { globals: { ...globals.serviceworker, BUILD: "readonly" } },
  },
);
