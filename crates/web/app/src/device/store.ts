import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Army, Bytes, Entry, Key, Saved, SetUp } from "../engine/messages";

export type Purpose = "game" | "dispute" | "slip";

export interface Game {
  id: string;
  purpose: Purpose;
  title: string;
  status: string;
  saved: Saved;
  /** Known once it has been verified, to match it with a copy that comes back signed. */
  head?: string;
  /** Goes up with each write, so that two tabs can't overwrite each other. */
  revision: number;
  updated: number;
}

export interface KeptEvent {
  name: string;
  file: Bytes;
  organiser: string;
  publication: number;
}

export interface Settings {
  key: Key;
  isKeyBackedUp: boolean;
  /** The last choices, to start the next game with. */
  lastSetUp: { game: string; setUp: SetUp };
  /** What an event has fixed of the game that is being set up. */
  pairing: { game: string; setUp: SetUp };
}

interface Schema extends DBSchema {
  games: { key: string; value: Game };
  /** The action that was being entered at a revision of its game. */
  drafts: { key: string; value: { revision: number; entry: Entry } };
  armies: { key: string[]; value: Army };
  events: { key: string[]; value: KeptEvent };
  settings: { key: string; value: unknown };
}

/** Another tab has written to the game since this one read it. */
export class Overtaken extends Error {}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function connect() {
  connection ??= openDB<Schema>("provost", 1, {
    upgrade(database) {
      database.createObjectStore("games", { keyPath: "id" });
      database.createObjectStore("drafts");
      database.createObjectStore("armies", { keyPath: ["game", "name"] });
      database.createObjectStore("events", { keyPath: ["organiser", "name"] });
      database.createObjectStore("settings");
    },
  });
  return connection;
}

/** Tries twice, since iOS drops a connection while the app is in the background. */
export async function withStore<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await use(await connect());
    } catch (error) {
      if (error instanceof Overtaken) throw error;
      connection = undefined;
      if (tries === 2)
        throw new Error(`This device refused to use its storage (${error}).`, { cause: error });
    }
  }
}

/** Writes the revision after `game`'s, with any action that is still open, and gives it once it is on disk. */
export function saveGame(game: Game, entry?: Entry): Promise<Game> {
  const newer = { ...game, revision: game.revision + 1, updated: Date.now() };
  return withStore(async (database) => {
    const writing = database.transaction(["games", "drafts"], "readwrite", { durability: "strict" });
    const [games, drafts] = [writing.objectStore("games"), writing.objectStore("drafts")];
    const check = async () => {
      if (((await games.get(game.id))?.revision ?? 0) === game.revision) return;
      writing.abort();
      throw new Overtaken();
    };
    // They all go at once, which is quicker, and are taken back if the check fails.
    const draft = async () =>
      entry ? drafts.put({ revision: newer.revision, entry }, game.id) : drafts.delete(game.id);
    const write = async () => {
      await Promise.all([games.put(newer), draft()]);
    };
    await Promise.all([check(), write(), writing.done]);
    return newer;
  });
}

export function addGame(
  fields: Pick<Game, "purpose" | "title" | "status" | "saved" | "head">,
): Promise<Game> {
  // Without this, a browser that is short of room may clear the store. It may still say no.
  navigator.storage?.persist?.();
  const id = crypto.getRandomValues(new Uint32Array(2)).join("");
  return saveGame({ ...fields, id, revision: 0, updated: 0 });
}

export const allGames = async () =>
  (await withStore((database) => database.getAll("games"))).sort((one, other) => other.updated - one.updated);

export const removeGame = (id: string) =>
  withStore((database) => Promise.all([database.delete("games", id), database.delete("drafts", id)]));

export async function loadGame(id: string): Promise<{ game: Game; entry?: Entry }> {
  const [game, draft] = await withStore((database) =>
    Promise.all([database.get("games", id), database.get("drafts", id)]),
  );
  if (!game) throw new Error("This game isn't on this device.");
  return { game, entry: draft?.revision === game.revision ? draft.entry : undefined };
}

export const saveDraft = ({ id, revision }: Game, entry?: Entry) =>
  withStore<unknown>((database) =>
    entry ? database.put("drafts", { revision, entry }, id) : database.delete("drafts", id),
  );

export const setting = <K extends keyof Settings>(name: K) =>
  withStore((database) => database.get("settings", name)) as Promise<Settings[K] | undefined>;

export const saveSetting = <K extends keyof Settings>(name: K, value: Settings[K]) =>
  withStore((database) => database.put("settings", value, name));
