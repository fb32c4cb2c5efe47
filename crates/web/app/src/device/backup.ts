import type { Army, Key } from "../engine/messages";
import { type Game, type KeptEvent, saveSetting, setting, withStore } from "./store";

const FORMAT = "provost-backup-1";

interface Backup {
  format: typeof FORMAT;
  games: Game[];
  armies: Army[];
  events: KeptEvent[];
  key?: Key;
}

export async function backUp(): Promise<string> {
  const [games, armies, events] = await withStore((database) =>
    Promise.all([database.getAll("games"), database.getAll("armies"), database.getAll("events")]),
  );
  return JSON.stringify({
    format: FORMAT,
    games,
    armies,
    events,
    key: await setting("key"),
  } satisfies Backup);
}

const hasTexts = (value: unknown, ...names: string[]) =>
  names.every((name) => typeof (value as Record<string, unknown> | undefined)?.[name] === "string");

function parse(text: string): Backup {
  try {
    const backup: Backup = JSON.parse(text);
    const isSound =
      backup.format === FORMAT &&
      backup.games.every(
        (game) => hasTexts(game, "id", "title", "status") && hasTexts(game.saved, "bytes"),
      ) &&
      backup.armies.every((army) => hasTexts(army, "name", "game", "lines") && Array.isArray(army.units)) &&
      backup.events.every((event) => hasTexts(event, "name", "organiser", "file")) &&
      (!backup.key || hasTexts(backup.key, "private", "public", "fingerprint"));
    if (isSound) return backup;
  } catch {
    // A file of any other shape gets the same message.
  }
  throw new Error("This isn't a backup that Provost made.");
}

/** Adds what the device lacks, and overwrites nothing. A game that differs comes back as a copy. */
export async function restore(text: string): Promise<string> {
  const { games, armies, events, key } = parse(text);
  await withStore(async (database) => {
    for (const game of games) {
      const own = await database.get("games", game.id);
      if (!own) await database.put("games", game);
      else if (own.saved.bytes !== game.saved.bytes) {
        await database.put("games", {
          ...game,
          id: `${game.id}-${game.revision}`,
          title: `${game.title} (restored)`,
        });
      }
    }
    for (const army of armies) {
      if (!(await database.count("armies", [army.game, army.name]))) await database.put("armies", army);
    }
    for (const event of events) {
      if (!(await database.count("events", [event.organiser, event.name])))
        await database.put("events", event);
    }
  });
  const own = await setting("key");
  if (key && !own) await saveSetting("key", key);
  const isOther = key && own && own.public !== key.public;
  return `Restored.${isOther ? " This device keeps its own key, which isn't the backup's." : ""}`;
}
