// What players do at the table, one screen at a time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./support/phone.ts";
import { beginTheSkirmish, fieldTheSkirmish, result, SKIRMISH, shoot } from "./support/player.ts";
import { provost, ROOT } from "./support/provost.ts";

test("an attack by counts, with its odds, what it leaves owed, and an undo", async ({ phone }) => {
  await phone.photograph("home");
  await beginTheSkirmish(phone);
  await phone.tap("Shoot: Tactical Squad");
  await phone.photograph("target");
  await phone.tap(/^Breacher Squad/);
  await phone.shows(/20 dice\s*3\+/);
  await phone.photograph("count");
  await phone.tap("Odds");
  await phone.shows("%");
  await phone.photograph("odds");
  await phone.tap("Back", "14", "8", "3");
  await phone.shows("Loses 3 models, 7 left");
  await phone.photograph("outcome");
  await phone.tap("Done");
  await phone.photograph("owed");
  await phone.tap(/^Morale check/);
  await phone.shows(/2 dice\s*7 or less/);
  await phone.photograph("check");
  await phone.tap("Cancel", "Undo");
  await expect(phone.control(/^Morale check/)).toBeHidden();
  await phone.tap("Shoot: Support Squad", /^Breacher Squad/, "5");
  await phone.photograph("faces");
});

test("a breach is warned of and logged, and a judge lets it stand", async ({ phone }) => {
  await beginTheSkirmish(phone);
  await shoot(phone, "Tactical Squad", "1");
  await phone.tap(/^Tactical Squad/, /^Not open now/);
  await phone.photograph("unit");
  await phone.tap(/^Shoot/, /^Breacher Squad/, result(phone, "1"));
  await phone.shows("has already shot");
  await phone.photograph("warning");
  await phone.tap("Log it anyway", /^Log/);
  await phone.shows("queried");
  await phone.photograph("log");
  await phone.tap(/shoot.*query$/i, "Rule on it");
  await phone.type("The judge", "Kim");
  await phone.photograph("ruling");
  await phone.tap("Let it stand", "Done", /^Log/);
  await phone.shows("waived");
});

test("players skip ahead, catch up and score", async ({ phone }) => {
  await beginTheSkirmish(phone);
  await phone.tap("Bo's turn 1", "Ada's turn 2", /^Tactical Squad/, /^Catch up/);
  await phone.photograph("catch-up");
  await phone.tap("6", "Done", "More");
  await phone.photograph("more");
  await phone.tap("3");
  await phone.shows("6/10");
  await expect(phone.control(/^Ada/)).toHaveText(/Ada\s*3/);
});

test("a dispute gets a verdict with its working", async ({ phone }) => {
  await phone.tap(/^Settle a dispute/);
  await fieldTheSkirmish(phone);
  await phone.tap("Set out the attack", "Shoot: Tactical Squad", /^Breacher Squad/, "14", "8", "3");
  await phone.tap(result(phone, "2"));
  await phone.shows("illegal");
  await phone.photograph("dispute");
});

test("an army comes from a list, and is kept", async ({ phone }) => {
  await phone.tap(/^Armies/);
  await phone.pick(join(ROOT, "fixtures/released/0.1/text/list.ros"), "Add a list");
  await phone.shows("What will be checked");
  await phone.photograph("armies");
  await phone.page.reload();
  await expect(phone.control("Export")).toBeVisible();
});

test("an amendment, a crew and house rules go into the game", async ({ phone }, { outputDir }) => {
  await phone.tap("Keep a game");
  await fieldTheSkirmish(phone);
  await phone.photograph("set-up");
  await phone.tap(/^Who is fielded/, phone.screen.getByRole("checkbox", { name: "Support Squad" }));
  await phone.tap("Amend a profile");
  await phone.type("The change", "add Stubborn");
  await phone.tap("Amend it", "House rules");
  await phone.type("Or write them", 'core rule "Braced"\n  when shooting, if stationary: +1 to hit');
  await phone.tap("Use these rules");
  await phone.shows("typed.rules");
  await phone.photograph("changes");
  await phone.tap("Start the game", "Ada goes first", "Shoot: Tactical Squad", /^Breacher Squad/);
  await phone.shows(/20 dice\s*2\+/);
  await phone.tap("Cancel");
  await expect(phone.control(/^Support Squad/)).toBeHidden();
  await phone.tap("More", "Export the game so far");
  const audit = JSON.parse(provost(outputDir, "verify --json", await phone.download()));
  expect([audit["house-rules"].length, audit.amendments.length > 0]).toEqual([1, true]);
  expect(readFileSync(await phone.download("Save a report with every roll"), "utf8")).toContain("Braced");
});

test("a name that looks like markup stays text", async ({ phone }) => {
  await beginTheSkirmish(phone, SKIRMISH.replace("Support Squad", "<img src=x><b>Support"));
  await phone.shows("<img src=x><b>Support");
  await expect(phone.page.locator("img")).toHaveCount(0);
});
