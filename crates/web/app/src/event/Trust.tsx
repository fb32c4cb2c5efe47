import { useState } from "preact/hooks";
import { withStore } from "../device/store";
import { ask } from "../engine/client";
import type { Bytes, Organiser } from "../engine/messages";
import { go } from "../route";
import { Button } from "../ui/controls";
import { TextArea } from "../ui/fields";
import { useTask } from "../ui/hooks";
import { Problem } from "../ui/Problem";

export interface Published {
  file: Bytes;
  organiser: Organiser;
}

export const isTrusted = async ({ organiser }: Published) =>
  (await withStore((database) => database.getAllKeys("events"))).some(([key]) => key === organiser.key);

/** Keeps a publication that `key` signed, and opens it. */
export async function keepEvent({ file, organiser }: Published, key = organiser.key) {
  const { name, publication } = await ask("Briefing", { file, key });
  const kept = await withStore((database) => database.get("events", [organiser.key, name]));
  if (kept && kept.publication > publication) throw new Error(`You have a later publication of ${name}.`);
  await withStore((database) =>
    database.put("events", { name, file, organiser: organiser.key, publication }),
  );
  go("event", organiser.key, name);
}

/** Asks whether a key that this device hasn't met is the organiser's. */
export function Trust({ published }: { published: Published }) {
  const [[key, setKey], task] = [useState(""), useTask()];
  return (
    <section class="card stack">
      <h2>Is this your organiser's key?</h2>
      <p>Anyone can publish an event. This one is signed by:</p>
      <pre>{published.organiser.fingerprint}</pre>
      <TextArea label="The key that they gave you" hint="ssh-ed25519 AAAA…" value={key} onChange={setKey} />
      <Problem problem={task.problem} />
      <Button class="main" onClick={() => task.run(() => keepEvent(published, key.trim() || undefined))}>
        {key.trim() ? "Check it with that key" : "I have compared it: it is theirs"}
      </Button>
    </section>
  );
}
