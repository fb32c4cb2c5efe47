import type { Phone } from "./phone.ts";

export const SKIRMISH = `weapon bolter: R 24, FP 2, RS 4, AP 5, D 1
weapon plasma-gun: R 24, FP 2, RS 6, AP 4, D 1, Breaching (6+)
model legionary: Infantry, M 7, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, LD 7, CL 7, SAV 3+
unit tactical "Tactical Squad": ada, 10 legionary with bolter
unit support "Support Squad": ada, 5 legionary with plasma-gun
unit breachers "Breacher Squad": bo, 10 legionary with bolter
unit veterans "Veteran Squad": bo, 5 legionary with bolter`;

export async function nameThePlayers(phone: Phone) {
  await phone.type("First player", "Ada");
  await phone.type("Second player", "Bo");
}

/** From the set-up screen, gives the players the armies of `SKIRMISH`. */
export async function fieldTheSkirmish(phone: Phone, lines = SKIRMISH) {
  await nameThePlayers(phone);
  await phone.tap("Paste one");
  await phone.type("The list", lines);
  await phone.tap("Add it");
  await phone.shows("Who is fielded (2 of 2)");
}

export async function beginTheSkirmish(phone: Phone, lines = SKIRMISH) {
  await phone.tap("Keep a game");
  await fieldTheSkirmish(phone, lines);
  await phone.tap("Start the game", "Ada goes first");
}

/** An attack by its result alone. */
export const shoot = (phone: Phone, unit: string, losses: string) =>
  phone.tap(`Shoot: ${unit}`, /^Breacher Squad/, result(phone, losses));

export const result = (phone: Phone, label: string) =>
  phone.screen.getByLabel("The result").getByRole("button", { name: label, exact: true }).first();

/** What a player who follows the prompts would tap next. It runs in the page. */
function choose(screen: Element, [luck, mayAct]: [number, boolean]): Element | undefined {
  const all = (selector: string) =>
    [...screen.querySelectorAll(selector)].filter(
      (own) => own.checkVisibility() && !own.matches(":disabled"),
    );
  const any = (some: Element[]) => some[Math.floor(luck * some.length)];
  if (!screen.matches(".entry")) {
    const army = screen.querySelector(".shown .offers button") && mayAct ? all(".shown .offers button") : [];
    return (luck < 0.3 ? all(".optional")[0] : undefined) ?? all(".owed")[0] ?? any(army);
  }
  const asked = (selector: string) => all(`.asked > .question ${selector}`);
  // It charges and shoots only from close by.
  const share = asked("h2")[0]?.textContent?.startsWith("Range") ? 0.2 : 0.6;
  const counts = asked(".grid button");
  const done = all("footer .main")[0];
  // Its measurements are made up, so some are impossible. It heeds the warning.
  if (done?.textContent === "Log it anyway") return all("[aria-label=Cancel]")[0];
  return (
    done ??
    asked(".main")[0] ??
    asked(".onward")[0] ??
    any(asked(".faces button")) ??
    any(counts.slice(0, Math.ceil(counts.length * share))) ??
    any(asked(":is(.list, .words) > button")) ??
    asked(".tick")[0] ??
    all("footer button").at(-1)
  );
}

/** Plays by the app's own offers and prompts, the same way every time. */
export class Player {
  private state = 18;

  constructor(private phone: Phone) {}

  private luck() {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  /** Takes so many offers, and settles all that they leave owed. */
  async act(offers: number) {
    for (let taps = 0, left = offers; taps < 150 * offers; taps++) {
      const chosen = await this.phone.screen.evaluateHandle(choose, [this.luck(), left > 0] as [
        number,
        boolean,
      ]);
      const element = chosen.asElement();
      if (!element) return;
      if (await element.evaluate((own) => own.matches(".offers *"))) left--;
      await this.phone.tap(element);
    }
    throw new Error("the prompts never end");
  }

  async nextTurn() {
    await this.phone.tap(this.phone.screen.locator("footer .bar button").first());
  }
}
