// Any file gets the command line's verdict, or a clear message.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./support/phone.ts";
import { provost, ROOT } from "./support/provost.ts";

const BATTLE = join(ROOT, "replays/heresy-battle.game");
const made = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: "application/octet-stream" });

test("the browser's heads, state hashes and verdicts for replays/ are the native ones", async ({
  page,
  site,
}, info) => {
  const all = readdirSync(join(ROOT, "replays"), { recursive: true }).map((name) =>
    join(ROOT, "replays", `${name}`),
  );
  const logs = all.filter((path) => path.endsWith(".game"));
  const answers = (verb: string) => {
    const lines = provost(info.outputDir, `${verb} --json`, ...logs)
      .trim()
      .split("\n");
    return new Map(lines.map((line) => JSON.parse(line)).map((answer) => [answer.file, answer]));
  };
  const [hashes, audits] = [answers("hash"), answers("verify")];
  const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto(site.url)]);
  const engine = await page.evaluateHandle((url) => new Worker(url, { type: "module" }), worker.url());
  expect(logs.length).toBeGreaterThan(200);
  for (const path of logs) {
    const file = { name: path.slice(dirname(path).length + 1), bytes: readFileSync(path, "base64") };
    const reply = await engine.evaluate(
      (own, request) =>
        new Promise<string>((resolve) => {
          own.onmessage = ({ data }) => resolve(data);
          own.postMessage(request);
        }),
      JSON.stringify({ kind: "Verify", file, beside: [] }),
    );
    const { head, state_hash, verdict } = JSON.parse(reply).Ok.value;
    const native = [hashes.get(path).head, hashes.get(path).state, audits.get(path).verdict];
    expect([head, state_hash, verdict], path).toEqual(native);
  }
});

test("a text log gets its verdict, or has its errors marked", async ({ phone }) => {
  await phone.tap(/^Open a file/);
  await phone.pick(join(ROOT, "fixtures/heresy/breaching-wound-saved.game"));
  await phone.shows("illegal");
  await phone.photograph("open");
  await phone.pick(join(ROOT, "fixtures/pages/markup.game"));
  await phone.shows("markup.game");
  await expect(phone.page.locator("img, body script")).toHaveCount(0);
  await phone.tap("Paste a log");
  await phone.type("The log", readFileSync(BATTLE, "utf8").replace("\nshoot ", "\nshoot nobody"));
  await phone.tap("Check it");
  await expect(phone.screen.locator("mark").first()).toContainText("nobody");
  await phone.photograph("errors");
});

test("a file that is altered, cut short, no game or huge gets a clear message", async ({ phone }, {
  outputDir,
}) => {
  provost(outputDir, "seal -o game.replay", BATTLE);
  const sealed = readFileSync(join(outputDir, "game.replay"));
  const altered = Buffer.from(sealed.with(2000, (sealed[2000] ?? 0) ^ 1));
  await phone.tap(/^Open a file/);
  const cases: [Buffer, string][] = [
    [sealed, "legal"],
    [altered, "altered"],
    [sealed.subarray(0, 3000), "truncated"],
    [Buffer.alloc(5000, 200), "unreadable"],
    [Buffer.alloc(40 << 20, "a"), "Past the limit"],
  ];
  for (const [bytes, message] of cases) {
    await phone.pick(made("game.replay", bytes));
    await phone.shows(message);
  }
});
