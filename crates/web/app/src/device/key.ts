import { ask } from "../engine/client";
import type { Key } from "../engine/messages";
import { randomSeed } from "./files";
import { withStore } from "./store";

/** The device's key, which is made on first use. */
export async function ownKey(): Promise<Key> {
  const fresh = await ask("NewKey", { seed: randomSeed() });
  // One transaction, so that two tabs can't each keep a key of their own.
  return withStore(async (database) => {
    const writing = database.transaction("settings", "readwrite", { durability: "strict" });
    const keep = async () => {
      const kept = (await writing.store.get("key")) as Key | undefined;
      if (!kept) await writing.store.put(fresh, "key");
      return kept ?? fresh;
    };
    return (await Promise.all([keep(), writing.done]))[0];
  });
}
