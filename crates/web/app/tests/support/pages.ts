import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OUTPUT, provost, ROOT, withoutDice } from "./provost.ts";

const FOLDER = join(OUTPUT, "pages");
const MEASURED = "replays/heresy-measured.game";

const read = (log: string) => readFileSync(join(ROOT, log), "utf8");

/** A move that is too long, and saves that nobody wrote down. */
const spoilt = (log: string) =>
  log.replace("(44, 24.5) (46, 24.5)", "(44, 26.5) (46, 26.5)").replace("  save: 5 3\n  => nothing", "");

function written(line: string, path: string): string {
  provost(FOLDER, `${line} page.html --force`, path);
  return join(FOLDER, "page.html");
}

const report = (log: string, edit?: (text: string) => string) => () => {
  if (!edit) return written("report -o", join(ROOT, log));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "edited.game"), edit(read(log)));
  return written("report -o", "edited.game");
};

const diff = (logs: string) => () => written("diff --to necromunda-2023 --html", join(ROOT, logs));

let site: string | undefined;

function publish(): string {
  const folder = join(FOLDER, "event");
  rmSync(folder, { recursive: true, force: true });
  provost(folder, "event init event --name Example");
  const rows = "round,player1,score1,player2,score2\n1,cy,9,dee,4\n2,ada,6,cy,6\n2,bo,11,dee,2\n";
  writeFileSync(join(folder, "event/results.csv"), rows);
  writeFileSync(join(folder, "first.game"), `meta event: Example\nmeta round: 1\n${read(MEASURED)}`);
  provost(folder, "seal first.game -o event/first.replay");
  provost(folder, "keygen organiser");
  provost(folder, "event publish event -o site --key organiser");
  return join(folder, "site");
}

const ofTheSite = (name: string) => () => {
  site ??= publish();
  return join(site, name);
};

function publishedGame(): string {
  const link = readFileSync(ofTheSite("round-1.html")(), "utf8").match(/"(games\/[^"]*\.html)"/)?.[1];
  if (!link) throw new Error("the round's page links to no report");
  return ofTheSite(link)();
}

/** Each writes a page with the real binary, and gives its path. */
export const PAGES: Record<string, () => string> = {
  heresy: report("replays/heresy-battle.game"),
  "heresy-map": report(MEASURED),
  "heresy-illegal": report("fixtures/heresy/breaching-wound-saved.game"),
  "heresy-map-illegal": report(MEASURED, spoilt),
  "heresy-no-dice": report("replays/simulated/heresy-3.game", withoutDice),
  necromunda: report("replays/necromunda-pump-house.game"),
  "necromunda-map": report("replays/necromunda-measured.game"),
  fantasy: report("replays/fantasy-ashen-ford.game"),
  "fantasy-map": report("replays/simulated/fantasy-3.11-measured.game"),
  markup: report("fixtures/pages/markup.game"),
  diff: diff("replays/necromunda-pump-house.game"),
  "diff-many": diff("replays/incidents/necromunda"),
  "site-index": ofTheSite("index.html"),
  "site-round-1": ofTheSite("round-1.html"),
  "site-working": ofTheSite("working.html"),
  "site-recheck": ofTheSite("recheck.html"),
  "site-game": publishedGame,
};
