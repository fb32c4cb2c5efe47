import { ask } from "./client";
import type { Catalogue } from "./messages";

const TITLES: Record<string, string> = {
  heresy: "Horus Heresy",
  necromunda: "Necromunda",
  fantasy: "Fantasy",
};

let known: Catalogue | undefined;

export async function catalogue(): Promise<Catalogue> {
  known ??= await ask("Catalogue", {});
  return known;
}

export const gameTitle = (name: string) => TITLES[name] ?? name;
