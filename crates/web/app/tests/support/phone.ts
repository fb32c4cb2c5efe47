import { join } from "node:path";
import { test as base, type ElementHandle, expect, type Locator, type Page } from "@playwright/test";
import { OUTPUT } from "./provost.ts";
import { Site } from "./site.ts";

const LOOKS = [
  ["dark", 390, 760, "dark"],
  ["desktop", 1280, 800, "light"],
  ["light", 390, 760, "light"],
] as const;

/** The app in one tab, worked as a player works it. */
export class Phone {
  taps = 0;
  errors: string[] = [];
  /** The screen on top. */
  screen: Locator;

  constructor(readonly page: Page) {
    this.screen = page.locator(".screen:not([inert] *)");
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("dialog", (dialog) => dialog.accept());
  }

  control(name: string | RegExp): Locator {
    const named = (role: "button" | "link") => this.screen.getByRole(role, { name, exact: true });
    return named("button")
      .or(named("link"))
      .or(this.screen.locator("summary", { hasText: name }))
      .first();
  }

  async tap(...targets: (string | RegExp | Locator | ElementHandle)[]) {
    for (const target of targets) {
      await (typeof target === "string" || target instanceof RegExp ? this.control(target) : target).click();
      await this.page.locator("[aria-busy=true]").waitFor({ state: "detached" });
      this.taps++;
    }
  }

  type(label: string, text: string) {
    return this.screen
      .locator("input, textarea")
      .and(this.screen.getByLabel(label, { exact: true }))
      .first()
      .fill(text);
  }

  pick(files: Parameters<Locator["setInputFiles"]>[0], label = "Choose a file") {
    return this.screen.getByLabel(label).first().setInputFiles(files);
  }

  shows(text: string | RegExp) {
    return expect(this.page.locator("body")).toContainText(text);
  }

  /** The path of the file that a button saves. */
  async download(button = "Save the file"): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.tap(button)]);
    const path = test.info().outputPath(`${this.taps}-${download.suggestedFilename()}`);
    await download.saveAs(path);
    return path;
  }

  /** Saves the screen in each look, and holds it to what a thumb and a screen reader need. */
  async photograph(name: string) {
    for (const [look, width, height, colorScheme] of LOOKS) {
      await this.page.setViewportSize({ width, height });
      await this.page.emulateMedia({ colorScheme });
      await this.page.screenshot({ path: join(OUTPUT, `app-${name}-${look}.png`) });
      expect.soft(await this.screen.evaluate(blemishes), `${name}, ${look}`).toEqual([]);
    }
  }
}

function blemishes(screen: Element): string[] {
  const wide = [...screen.children].filter((part) => part.scrollWidth > innerWidth);
  const controls = [...screen.querySelectorAll("button, a, summary, select")].filter((own) =>
    own.checkVisibility(),
  );
  const small = controls.filter((own) => own.getBoundingClientRect().height < 43.5);
  const unnamed = controls.filter((own) => !own.textContent?.trim() && !own.ariaLabel);
  return Object.entries({ wide, small, unnamed }).flatMap(([fault, all]) =>
    all.map((own) => `${fault}: ${own.outerHTML.slice(0, 120)}`),
  );
}

export const test = base.extend<{ site: Site; phone: Phone; otherPhone: Phone }>({
  site: async ({ browserName: _ }, use) => {
    const site = new Site();
    await site.start();
    await use(site);
    site.stop();
  },
  phone: ({ page, site }, use) => lend(page, site, use),
  otherPhone: async ({ browser, site }, use) => {
    const profile = await browser.newContext();
    await lend(await profile.newPage(), site, use);
    await profile.close();
  },
});

async function lend(page: Page, site: Site, use: (phone: Phone) => Promise<void>) {
  const phone = new Phone(page);
  await page.goto(site.url);
  await use(phone);
  expect(phone.errors).toEqual([]);
}
