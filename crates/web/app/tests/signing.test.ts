// Two phones agree a result, and the command line accepts it.
import { expect } from "@playwright/test";
import { type Phone, test } from "./support/phone.ts";
import { beginTheSkirmish, nameThePlayers, shoot } from "./support/player.ts";
import { provost } from "./support/provost.ts";

/** Gives a phone a camera that sees the other's code. */
async function holdUp(shown: Phone, scanning: Phone) {
  const picture = await shown.screen.getByAltText("Your signature, as a QR code").getAttribute("src");
  await scanning.page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 720, height: 720 });
    setInterval(() => canvas.getContext("2d")?.drawImage(image, 0, 0, 720, 720), 50);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
  }, picture);
}

test("a game goes by file, and the signature comes back by QR code", async ({ phone, otherPhone }, {
  outputDir,
}) => {
  await beginTheSkirmish(phone);
  await shoot(phone, "Tactical Squad", "1");
  await phone.tap("More", "4", "More", "End the game");
  await phone.photograph("result");
  await phone.tap("Log the result");
  await phone.shows("Sign as Bo");
  await phone.photograph("agree");
  await phone.tap("Sign as Ada");
  await otherPhone.tap(/^Open a file/);
  await otherPhone.pick(await phone.download("Send the game"));
  await otherPhone.tap("Keep it, or sign", "Sign as Bo");
  await holdUp(otherPhone, phone);
  await otherPhone.photograph("signed");
  await phone.tap("Scan their signature");
  await phone.shows("Both of you have signed");
  const audit = JSON.parse(provost(outputDir, "verify --json", await phone.download()));
  expect([audit.signed, audit.verdict]).toEqual([["ada", "bo"], "unproven"]);
});

test("a score slip is signed by both, and comes back as a file", async ({ phone, otherPhone }, {
  outputDir,
}) => {
  await phone.tap(/^Sign a score slip/);
  await nameThePlayers(phone);
  await phone.tap("Enter the result");
  await phone.type("Ada's score", "12");
  await phone.type("Bo's score", "7");
  await phone.tap("Log the result");
  await otherPhone.tap(/^Open a file/);
  await otherPhone.pick(await phone.download());
  await otherPhone.tap("Keep it, or sign", "Sign as Bo");
  await phone.tap("Back", /^Open a file/);
  await otherPhone.shows("for them to scan");
  await phone.pick(await otherPhone.download());
  await phone.tap("Keep it, or sign", "Sign as Ada");
  await phone.shows("Both of you have signed");
  const audit = JSON.parse(provost(outputDir, "verify --json", await phone.download()));
  expect(audit.signed.toSorted()).toEqual(["ada", "bo"]);
  await phone.tap("Back");
  await expect(phone.screen.getByRole("link", { name: /^Ada v Bo/ })).toHaveCount(1);
});
