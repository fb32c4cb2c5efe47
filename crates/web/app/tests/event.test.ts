// A round of an event, from its publication to the organiser's folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./support/phone.ts";
import { Player } from "./support/player.ts";
import { provost, ROOT } from "./support/provost.ts";

const LIST = join(ROOT, "fixtures/rosters/ash-patrol.ros");

test("a game that starts from a publication is one that its event takes", async ({
  phone,
  otherPhone,
}, info) => {
  const run = (line: string, ...rest: string[]) => provost(info.outputDir, line, ...rest);
  run("event init event --ruleset heresy-3 --name", "Open #3");
  for (const [id, own] of Object.entries({ ada: phone, bo: otherPhone })) {
    await own.tap(/^Your key/, "Make my key");
    run(
      `event register event ${id} --list`,
      LIST,
      "--key",
      await own.screen.getByText(/ssh-ed25519/).innerText(),
    );
    await own.tap("Back", /^Open a file/);
  }
  for (const line of ["event pair event --save", "keygen organiser", "keygen stranger"]) run(line);
  run("event publish event -o site --key organiser");
  const key = (name: string) => readFileSync(join(info.outputDir, `${name}.pub`), "utf8");

  await phone.pick(join(info.outputDir, "site/publication.zip"));
  await phone.type("The key that they gave you", key("stranger"));
  await phone.tap("Check it with that key");
  await phone.shows("is signed with the key");
  await phone.photograph("trust");
  await phone.type("The key that they gave you", key("organiser"));
  await phone.tap("Check it with that key", /^(ada v bo|bo v ada)/);
  await phone.shows("verified");
  await phone.photograph("event");
  await phone.tap("Keep the game", "Start the game");
  await phone.shows("Tactical Squad");
  const player = new Player(phone);
  await player.nextTurn();
  await player.act(3);
  await phone.tap("More", "2", "More", "End the game", "Log the result", "Sign as ada");
  await otherPhone.pick(await phone.download());
  await otherPhone.tap("Keep it, or sign", "Sign as bo");
  await otherPhone.shows("Both of you have signed");

  run("event collect event", await otherPhone.download());
  const { standings, findings } = JSON.parse(run("event standings event --json"));
  expect([standings[0].won, findings]).toEqual([1, []]);
});
