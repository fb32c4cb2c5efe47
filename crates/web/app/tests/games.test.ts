// Whole games, kept as a new user would keep them.
import { expect } from "@playwright/test";
import { test } from "./support/phone.ts";
import { nameThePlayers, Player } from "./support/player.ts";
import { provost } from "./support/provost.ts";

const GAMES = [
  { name: "heresy", title: "Horus Heresy", turns: 8, offers: 3, isSeeded: false },
  { name: "necromunda", title: "Necromunda", turns: 4, offers: 6, isSeeded: false },
  { name: "fantasy", title: "Fantasy", turns: 12, offers: 2, isSeeded: false },
  { name: "seeded", title: "Horus Heresy", turns: 2, offers: 4, isSeeded: true },
];

for (const { name, title, turns, offers, isSeeded } of GAMES) {
  test(`a whole game that heeds the prompts breaks no rule: ${name}`, async ({ phone }, { outputDir }) => {
    await phone.tap("Keep a game", title);
    await nameThePlayers(phone);
    await phone.screen.getByLabel("Provost rolls the dice").setChecked(isSeeded);
    await phone.shows("What will be checked");
    await phone.tap("Start the game");
    await phone.shows("Before the battle");
    const player = new Player(phone);
    for (let turn = 1; turn <= turns; turn++) {
      await player.nextTurn();
      await player.act(offers);
      if (turn === 3) await phone.photograph(`table-${name}`);
    }
    await phone.tap("More", "End the game", "Log the result");
    // It may first be told of combats that it left unresolved.
    await player.act(1);
    await phone.tap("Sign as Ada");
    const audit = JSON.parse(provost(outputDir, "verify --json", await phone.download()));
    const faults = audit.findings.filter(({ kind }: { kind: string }) => kind !== "unchecked");
    expect(faults).toEqual([]);
    expect(audit.checked).toBeGreaterThan(turns * offers * 0.7);
    expect([audit.signed, audit.dice === "written"]).toEqual([["ada"], !isSeeded]);
  });
}
