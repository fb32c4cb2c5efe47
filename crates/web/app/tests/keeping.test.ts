// Nothing that was shown as done is lost.
import { expect } from "@playwright/test";
import { Phone, test } from "./support/phone.ts";
import { beginTheSkirmish, shoot } from "./support/player.ts";

const isCached = (phone: Phone) => phone.page.waitForFunction(() => navigator.serviceWorker.controller);

async function strengthIs(phone: Phone, strength: string) {
  await expect(phone.page.locator(".unit", { hasText: "Breacher Squad" })).toContainText(strength);
}

test("a game and a half-entered action survive a reload and a closed tab", async ({
  phone,
  context,
  site,
}) => {
  await beginTheSkirmish(phone);
  await shoot(phone, "Support Squad", "2");
  await phone.tap("Shoot: Tactical Squad", /^Breacher Squad/, "14");
  await phone.page.reload();
  await phone.shows(/14 dice\s*4\+/);
  await phone.tap("8", "1", "Done");
  await phone.page.close();
  const reopened = new Phone(await context.newPage());
  await reopened.page.goto(site.url);
  await reopened.shows("Round 1");
  await reopened.photograph("games");
  await reopened.tap(/^Ada v Bo/);
  await strengthIs(reopened, "7/10");
});

test("a second tab can't overwrite the first", async ({ phone, context }) => {
  await beginTheSkirmish(phone);
  const second = new Phone(await context.newPage());
  await second.page.goto(phone.page.url());
  await second.shows("Round 1");
  await shoot(phone, "Support Squad", "2");
  await shoot(second, "Tactical Squad", "1");
  await second.shows("another tab had gone on");
  await strengthIs(second, "8/10");
});

test("a refused write is told of, and can be tried again", async ({ phone }) => {
  await beginTheSkirmish(phone);
  const restore = await phone.page.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full", "QuotaExceededError");
    };
    return () => Object.assign(IDBObjectStore.prototype, { put }) && undefined;
  });
  await shoot(phone, "Support Squad", "2");
  await phone.shows("That isn't logged");
  await phone.photograph("refused");
  await strengthIs(phone, "10/10");
  await restore.evaluate((act) => act());
  await phone.tap(phone.page.getByRole("button", { name: "OK" }), "Cancel");
  await shoot(phone, "Support Squad", "2");
  await phone.page.reload();
  await strengthIs(phone, "8/10");
});

test("it asks for nothing once loaded, and works offline", async ({ phone, site, context }) => {
  await isCached(phone);
  await beginTheSkirmish(phone);
  const requests: string[] = [];
  const note = (request: { url(): string }) => requests.push(request.url());
  context.on("request", note);
  await shoot(phone, "Support Squad", "2");
  await phone.tap(/^Log/, "Back", "More", "Back");
  expect(requests).toEqual([]);
  site.stop();
  await context.setOffline(true);
  await phone.page.reload();
  await shoot(phone, "Tactical Squad", "1");
  await strengthIs(phone, "7/10");
});

test("an update waits for the player, and the game goes on after it", async ({ phone, site }) => {
  await isCached(phone);
  await beginTheSkirmish(phone);
  site.edit = (name, content) => {
    if (name === "index.html") return String(content).replace("<title>", "<title>Newer ");
    return name === "service-worker.js" ? String(content).replace('"version":"', '"version":"2') : content;
  };
  await phone.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await shoot(phone, "Support Squad", "2");
  await expect(phone.page).toHaveTitle("Provost");
  await phone.tap("Back", /^A new version is ready/);
  await expect(phone.page).toHaveTitle("Newer Provost");
  await phone.tap(/^Ada v Bo/);
  await shoot(phone, "Tactical Squad", "1");
  await strengthIs(phone, "7/10");
});

test("a backup brings the games and the key to another phone", async ({ phone, otherPhone }) => {
  await beginTheSkirmish(phone);
  await shoot(phone, "Support Squad", "2");
  await phone.tap("Back", /^Your key/, "Make my key");
  const fingerprint = await phone.screen.getByText(/^SHA256:/).innerText();
  await phone.photograph("key");
  await otherPhone.tap(/^Your key/);
  await otherPhone.pick(await phone.download("Export all"), "Restore");
  await otherPhone.shows(fingerprint);
  await otherPhone.tap("Back", /^Ada v Bo/);
  await strengthIs(otherPhone, "8/10");
});
