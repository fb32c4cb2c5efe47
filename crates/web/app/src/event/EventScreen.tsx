import { useState } from "preact/hooks";
import { type Purpose, saveSetting, withStore } from "../device/store";
import { catalogue } from "../engine/catalogue";
import { ask } from "../engine/client";
import type { Briefing, Pairing, SetUp } from "../engine/messages";
import { go, href } from "../route";
import { blank, newSide } from "../setup/choices";
import { Button, Caption } from "../ui/controls";
import { useLoaded, useTask } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Standings } from "./Standings";

async function load(organiser: string, name: string) {
  const event = await withStore((database) => database.get("events", [organiser, name]));
  if (!event) throw new Error("This event isn't on this device.");
  return { event, briefing: await ask("Briefing", { file: event.file, key: organiser }) };
}

async function begin({ rules }: Briefing, { players, meta }: Pairing, purpose: Purpose) {
  const system = (await catalogue()).games.find(({ name }) => !rules || name === rules[0]);
  if (!system) throw new Error("This version of Provost doesn't know the event's game.");
  const own = blank(system);
  const setUp: SetUp = {
    ...own,
    rules: rules ? { kind: "Given", lines: rules[1] } : own.rules,
    sides: players.map(({ id, name, army }) => ({ ...newSide(name, army), id })),
    meta,
  };
  await saveSetting("pairing", { game: system.name, setUp });
  go("new", purpose, "paired");
}

function Tables({ briefing }: { briefing: Briefing }) {
  const [[open, setOpen], task] = [useState<Pairing>(), useTask()];
  return (
    <section class="list" aria-label="Tables">
      {briefing.tables.map((pairing) => {
        const { table, players, is_played } = pairing;
        const [label, isBye] = [players.map(({ name }) => name).join(" v "), players.length < 2];
        const note = [table && `Table ${table}`, isBye ? "A bye" : is_played && "played"]
          .filter(Boolean)
          .join(" · ");
        return (
          <div key={`${table} ${label}`}>
            <Button class="row" isDisabled={isBye} onClick={() => setOpen(pairing)}>
              <Caption label={label} note={note} />
            </Button>
            {pairing === open && (
              <div class="pair padded">
                <Button onClick={() => task.run(() => begin(briefing, pairing, "game"))}>
                  Keep the game
                </Button>
                <Button onClick={() => task.run(() => begin(briefing, pairing, "slip"))}>Sign a slip</Button>
              </div>
            )}
          </div>
        );
      })}
      <Problem problem={task.problem} />
    </section>
  );
}

export function EventScreen({ organiser, name }: { organiser: string; name: string }) {
  const { value, problem } = useLoaded(() => load(organiser, name), [organiser, name]);
  return (
    <Screen title={name} back={href()}>
      {!value && (problem ? <Problem problem={problem} /> : <Waiting label="Reading" />)}
      {value?.briefing.round && (
        <>
          <h2>
            {value.briefing.round} <small>Tap your table</small>
          </h2>
          <Tables briefing={value.briefing} />
        </>
      )}
      {value && <Standings event={value.event} />}
    </Screen>
  );
}
