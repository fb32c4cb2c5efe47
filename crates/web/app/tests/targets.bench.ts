// The app's four targets. Times are by the clock, so run it on an idle machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./support/phone.ts";
import { beginTheSkirmish, Player, shoot } from "./support/player.ts";
import { BINARY, provost, ROOT, withoutDice } from "./support/provost.ts";
import { DIST } from "./support/site.ts";

const SLOWED = 4;

function report(what: string, measured: number, most: number) {
  console.log(`${what}: ${Number(measured.toPrecision(3))} (target: at most ${most})`);
  expect.soft(measured, what).toBeLessThanOrEqual(most);
}

const percentile = (all: number[], share: number) =>
  all.toSorted((one, other) => one - other)[Math.ceil(all.length * share) - 1] ?? Number.NaN;

/** Seals a large game with no dice up to its last round, and gives the lines that are left. */
function sealLateGame(folder: string): string[] {
  const whole = readFileSync(join(ROOT, "replays/simulated/heresy-3.game"), "utf8");
  const lines = withoutDice(whole)
    .replace(/^complete$/m, "")
    .split("\n");
  const turns = lines.flatMap((line, at) => (line.startsWith("turn ") ? [at] : []));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "late.game"), lines.slice(0, turns.at(-2)).join("\n"));
  provost(folder, "seal late.game -o late.replay");
  return lines.slice(turns.at(-2)).filter((line) => /^\s*[a-z=]/.test(line));
}

test("taps", async ({ phone }) => {
  await beginTheSkirmish(phone);
  phone.taps = 0;
  await phone.tap("Shoot: Tactical Squad", /^Breacher Squad/, "14", "8", "1", "Done");
  await phone.shows("9/10");
  report("taps for an attack by counts", phone.taps, 8);
  phone.taps = 0;
  await shoot(phone, "Support Squad", "1");
  await phone.shows("8/10");
  report("taps for a result alone", phone.taps, 4);
});

/** Chromium's throttling leaves workers alone, so this makes the engine wait in proportion. */
const SLOW_WORKER = `{
  let asked;
  const post = postMessage;
  addEventListener("message", () => { asked = performance.now(); });
  self.postMessage = (reply) => {
    const due = asked + ${SLOWED} * (performance.now() - asked);
    while (performance.now() < due);
    post(reply);
  };
}`;

/** The time from each tap that reaches the engine until its answer is laid out. */
function watchTaps(): number[] {
  const times: number[] = [];
  let tapped = 0;
  const note = () => {
    tapped = performance.now();
  };
  addEventListener("click", note, true);
  new MutationObserver(() => {
    if (document.querySelector("[aria-busy=false]")?.clientHeight) times.push(performance.now() - tapped);
  }).observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
  return times;
}

test.describe(() => {
  test.use({ serviceWorkers: "block" });
  test("from tap to answer", async ({ phone, site, context }, { outputDir }) => {
    sealLateGame(outputDir);
    site.edit = (name, content) => (name.startsWith("assets/worker") ? SLOW_WORKER + content : content);
    await phone.page.reload();
    await phone.tap(/^Open a file/);
    await phone.pick(join(outputDir, "late.replay"));
    await phone.control("Carry on with it").click({ timeout: 120_000 });
    await phone.control("More").waitFor({ timeout: 120_000 });
    const session = await context.newCDPSession(phone.page);
    await session.send("Emulation.setCPUThrottlingRate", { rate: SLOWED });
    const [watched, player] = [await phone.page.evaluateHandle(watchTaps), new Player(phone)];
    for (let turn = 0; turn < 2; turn++) {
      await player.nextTurn();
      await player.act(12);
    }
    const times = await watched.jsonValue();
    console.log(`${times.length} taps; the median took ${Math.round(percentile(times, 0.5))} ms`);
    report("ms from tap to answer, for 95% of taps", percentile(times, 0.95), 100);
  });
});

test("a line in record", async ({ browserName: _ }, { outputDir }) => {
  const [start, ...lines] = sealLateGame(outputDir);
  const record = spawn(BINARY, ["record", "late.replay"], { cwd: outputDir });
  const replies = createInterface(record.stdout)[Symbol.asyncIterator]();
  async function timed(line?: string) {
    const began = performance.now();
    record.stdin.write(`${line}\n`);
    for (;;) {
      const { value, done } = await replies.next();
      if (done || value.startsWith("ok ")) return performance.now() - began;
    }
  }
  await timed(start);
  const times: number[] = [];
  for (const line of lines) times.push(await timed(line));
  record.stdin.end();
  await once(record, "exit");
  const began = performance.now();
  provost(outputDir, "verify late.replay");
  const whole = performance.now() - began;
  console.log(`${times.length} lines; verifying the log took ${Math.round(whole)} ms`);
  report("a line's share of that, for 95% of lines", percentile(times, 0.95) / whole, 0.1);
});

test("the download", () => {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map(({ parentPath, name }) => gzipSync(readFileSync(join(parentPath, name))).length);
  report("MB with gzip", sizes.reduce((sum, size) => sum + size) / 1e6, 2.5);
});
