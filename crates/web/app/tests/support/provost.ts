import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../../../..");
export const OUTPUT = join(ROOT, "target/browser");
export const BINARY = process.env.PROVOST ?? join(ROOT, "target/debug/provost");

/** Runs the real binary in a folder. An exit of 1 is a finding, and no failure. */
export function provost(folder: string, line: string, ...paths: string[]): string {
  mkdirSync(folder, { recursive: true });
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr } = spawnSync(BINARY, [...line.split(" "), ...paths], options);
  if (status !== 0 && status !== 1) throw new Error(`provost ${line}: ${stderr}${stdout}`);
  return stdout;
}

const POOL = /^\s+(hit|wound|save|pen|mitigate|roll):/;

export const withoutDice = (log: string) =>
  log
    .split("\n")
    .filter((line) => !POOL.test(line))
    .join("\n");
