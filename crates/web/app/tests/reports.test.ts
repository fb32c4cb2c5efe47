// The HTML pages that the command line writes.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page, test } from "@playwright/test";
import { PAGES } from "./support/pages.ts";
import { OUTPUT } from "./support/provost.ts";

const SCREENS = [
  ["desktop", 1280, 800, "light"],
  ["phone", 375, 740, "dark"],
] as const;
/** The height of a report as it opens. */
const MOST_SCREENS = 10;

/** Its errors and requests, as they come. */
function faultsOf(page: Page): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) => request.isNavigationRequest() || faults.push(`a request for ${request.url()}`),
  );
  return faults;
}

const extent = (page: Page, side: "scrollWidth" | "scrollHeight") =>
  page.evaluate((own) => document.documentElement[own], side);
const current = (page: Page) => page.evaluate(() => document.querySelector(".now")?.id);
const bases = (page: Page) =>
  page.locator(".unit > .on path").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));

async function expectOpenAndInView(page: Page) {
  const isInView = (now: HTMLDetailsElement) => {
    const { x, y } = now.getBoundingClientRect();
    return now.open && now.contains(document.elementFromPoint(x + 60, y + 12));
  };
  await expect.poll(() => page.locator(".now").evaluate(isInView)).toBe(true);
}

/** The first action with a template on the map, or else the one with the most dice. */
function worthAPicture() {
  const actions = [...document.querySelectorAll(".action")];
  const laid = document.querySelector<HTMLElement>(".doings:has(.laid)")?.dataset.on?.split(" ")[0];
  const dice = (action: Element) => action.querySelectorAll("i").length;
  return (actions[Number(laid) - 1] ?? actions.sort((one, other) => dice(other) - dice(one))[0])?.id;
}

async function stepByKeyboard(page: Page, url: string) {
  await page.keyboard.press("ArrowLeft");
  const before = await current(page);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".now")).toHaveAttribute("open");
  expect(await current(page)).not.toBe(before);
  await page.keyboard.press("k");
  expect(await current(page)).toBe(before);
  if (await page.locator("#map").count()) {
    const start = await bases(page);
    for (let step = 0; step < 12; step++) await page.keyboard.press("j");
    expect(await bases(page)).not.toEqual(start);
  }
  const best = await page.evaluate(worthAPicture);
  await page.goto("about:blank");
  await page.goto(`${url}#${best}`);
  expect(await current(page)).toBe(best);
  await expectOpenAndInView(page);
  if (await page.locator(".found").count()) {
    await page.keyboard.press("n");
    await expect(page.locator(".now")).toContainClass("found");
    await expectOpenAndInView(page);
  }
}

test("a page's errors and requests would be seen", async ({ page }) => {
  const faults = faultsOf(page);
  await page.goto(pathToFileURL(join(import.meta.dirname, "support/faulty.html")).href);
  expect(faults.join()).toMatch(/on purpose/);
  expect(faults.join()).toMatch(/a request for/);
});

for (const [name, write] of Object.entries(PAGES)) {
  test(`the page ${name}`, async ({ page, browser }) => {
    const [url, faults] = [pathToFileURL(write()).href, faultsOf(page)];
    const saved = (ending: string) => ({ path: join(OUTPUT, `${name}-${ending}`) });
    const isReport = async () => (await page.locator(".timeline").count()) > 0;
    for (const [screen, width, height, colorScheme] of SCREENS) {
      await page.setViewportSize({ width, height });
      await page.emulateMedia({ colorScheme });
      await page.goto(url);
      expect(await extent(page, "scrollWidth")).toBeLessThanOrEqual(width);
      await expect(page.locator("img, body script:not(:last-child)")).toHaveCount(0);
      await page.screenshot(saved(`${screen}.png`));
      if (width > height) await page.pdf(saved("print.pdf"));
      if (!(await isReport())) continue;
      expect(await extent(page, "scrollHeight")).toBeLessThanOrEqual(height * MOST_SCREENS);
      await stepByKeyboard(page, url);
      await page.screenshot(saved(`${screen}-play.png`));
      await page.keyboard.press("o");
      await expect(page.locator(".timeline details:not([open])")).toHaveCount(0);
      expect(await extent(page, "scrollWidth")).toBeLessThanOrEqual(width);
    }
    expect(faults).toEqual([]);
    if (!(await isReport())) return;
    const plain = await browser.newPage({ javaScriptEnabled: false });
    await plain.goto(url);
    for (const part of ["#verdict", ".timeline summary", ".unit > .on", ".timeline > .grave .finding"]) {
      const isShown = await plain.evaluate(
        (own) => document.querySelector(own)?.checkVisibility() ?? true,
        part,
      );
      expect(isShown, `${part}, with no script`).toBe(true);
    }
    await expect(plain.locator(".controls")).toBeHidden();
    await plain.close();
  });
}
