import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Plugin } from "vite";

/** Writes the service worker, with the list of the build's files and a version that follows from them. */
export function offline(): Plugin {
  return {
    name: "offline",
    // A browser asks for an icon's file again on every screen.
    transformIndexHtml: () => [
      {
        tag: "link",
        attrs: {
          rel: "icon",
          href: `data:image/svg+xml;base64,${readFileSync("public/icon.svg", "base64")}`,
        },
        injectTo: "head",
      },
    ],
    writeBundle({ dir = "dist" }, bundle) {
      const paths = [...Object.keys(bundle), ...readdirSync("public")].map((name) => join(dir, name)).sort();
      const hash = createHash("sha256");
      for (const path of paths) hash.update(readFileSync(path));
      const files = paths.map((path) => relative(dir, path).replaceAll("\\", "/"));
      const build = JSON.stringify({ version: hash.digest("hex").slice(0, 16), files });
      const script = readFileSync(new URL("service-worker.js", import.meta.url), "utf8");
      writeFileSync(join(dir, "service-worker.js"), `const BUILD = ${build};\n${script}`);
    },
  };
}
