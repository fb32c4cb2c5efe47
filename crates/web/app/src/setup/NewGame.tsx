import { useState } from "preact/hooks";
import { randomSeed } from "../device/files";
import { addGame, type Purpose, type Settings, saveSetting, setting, withStore } from "../device/store";
import { catalogue, gameTitle } from "../engine/catalogue";
import { ask } from "../engine/client";
import type { Army, SetUp, Side, System } from "../engine/messages";
import { goInstead, href } from "../route";
import { Button, Segments } from "../ui/controls";
import { useLoaded, useTask } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Coverage } from "./Coverage";
import { blank, newSide, withMeta } from "./choices";
import { BattleOptions, RuleOptions } from "./Options";
import { SideCard } from "./SideCard";

type Choices = Settings["lastSetUp"];

const WORDS = {
  game: { title: "Keep a game", start: "Start the game" },
  dispute: { title: "Settle a dispute", start: "Set out the attack" },
  slip: { title: "Sign a score slip", start: "Enter the result" },
};

/** The set-up as it is logged. */
function finished(setUp: SetUp, purpose: Purpose): SetUp {
  // Swedish dates are written as ISO's are.
  const dated = withMeta(setUp, "date", new Date().toLocaleDateString("sv"));
  if (purpose === "game") return { ...dated, seed: setUp.seed && randomSeed() };
  if (purpose === "dispute") return { ...dated, seed: null, is_complete: true };
  return {
    ...dated,
    seed: null,
    is_complete: false,
    sides: setUp.sides.map((side) => ({ ...side, army: null })),
  };
}

async function begin(choices: Choices, purpose: Purpose, isPaired: boolean) {
  const { game: saved } = await ask("Begin", { set_up: finished(choices.setUp, purpose) });
  const names = choices.setUp.sides.map((side) => side.name).join(" v ");
  const title = purpose === "dispute" ? `Dispute: ${names}` : names;
  if (!isPaired) await saveSetting("lastSetUp", choices);
  const { id } = await addGame({ purpose, title, status: gameTitle(choices.game), saved });
  goInstead("game", id);
}

interface Props {
  purpose: Purpose;
  /** Whether an event has fixed the players and the rules. */
  isPaired: boolean;
}

export function NewGame(props: Props) {
  const { value, problem } = useLoaded(
    () =>
      Promise.all([
        catalogue(),
        withStore((database) => database.getAll("armies")),
        setting(props.isPaired ? "pairing" : "lastSetUp"),
      ]),
    [],
  );
  const [first] = value?.[0].games ?? [];
  if (value && first) {
    return (
      <Form
        {...props}
        systems={value[0].games}
        kept={value[1]}
        start={value[2] ?? { game: first.name, setUp: blank(first) }}
      />
    );
  }
  return (
    <Screen title={WORDS[props.purpose].title} back={href()}>
      {problem ? <Problem problem={problem} /> : <Waiting label="Starting" />}
    </Screen>
  );
}

function Form({
  purpose,
  isPaired,
  systems,
  kept,
  start,
}: Props & { systems: System[]; kept: Army[]; start: Choices }) {
  const [[choices, setChoices], [armies, setArmies], task] = [useState(start), useState(kept), useTask()];
  const { game, setUp } = choices;
  const system = systems.find(({ name }) => name === game);
  if (!system) return null;
  const onChange = (setUp: SetUp) => setChoices({ game, setUp });
  const withSide = (own: SetUp, at: number, side: Side) => ({ ...own, sides: own.sides.with(at, side) });
  function forGame(name: string): SetUp {
    const fresh = blank(systems.find((other) => other.name === name) ?? (system as System));
    const sides = setUp.sides.map((side, at) => ({
      ...newSide(side.name, fresh.sides[at]?.army ?? null),
      id: side.id,
    }));
    return name === game ? setUp : { ...fresh, sides, meta: isPaired ? setUp.meta : fresh.meta };
  }
  function added(at: number, lists: Army[]) {
    const isReplaced = (old: Army) => lists.some((army) => army.name === old.name && army.game === old.game);
    setArmies([...lists, ...armies.filter((old) => !isReplaced(old))]);
    // A list says which game it is for, unless an event has.
    const own = isPaired ? game : (lists[0]?.game ?? game);
    // Lines with two armies in them serve both players.
    const sides = forGame(own).sides.map((side, seat) => {
      const army = lists.length === 2 && !isPaired ? lists[seat] : seat === at && lists[0];
      return army ? { ...side, army, benched: [], amendments: [] } : side;
    });
    const fielded = { ...forGame(own), sides };
    const points = Math.max(...fielded.sides.map((other) => other.army?.points ?? 0));
    const isSized = points > 0 && systems.some((other) => other.name === own && other.points);
    setChoices({ game: own, setUp: isSized ? withMeta(fielded, "points", String(points)) : fielded });
  }
  const hasArmies = purpose !== "slip";
  const footer = (
    <>
      <Problem problem={task.problem} />
      <Button class="main" onClick={() => task.run(() => begin(choices, purpose, isPaired))}>
        {WORDS[purpose].start}
      </Button>
    </>
  );
  return (
    <Screen title={WORDS[purpose].title} back={href()} footer={footer}>
      {setUp.rules.kind === "Named" && (
        <Segments
          label="Game"
          options={systems.map(({ name }) => [name, gameTitle(name)])}
          value={game}
          onChange={(name) => setChoices({ game: name, setUp: forGame(name) })}
        />
      )}
      <div class="columns">
        {setUp.sides.map((side, at) => (
          <SideCard
            key={side.id ?? at}
            title={at === 0 ? "First player" : "Second player"}
            game={game}
            side={side}
            armies={
              hasArmies ? [...armies.filter((army) => army.game === game), ...system.armies] : undefined
            }
            onChange={(changed) => onChange(withSide(setUp, at, changed))}
            onAdd={(lists) => added(at, lists)}
          />
        ))}
      </div>
      {hasArmies && (
        <>
          <Coverage setUp={setUp} />
          <section class="card stack" aria-label="The battle">
            {purpose === "game" && <BattleOptions system={system} setUp={setUp} onChange={onChange} />}
            <RuleOptions system={system} setUp={setUp} onChange={onChange} />
          </section>
        </>
      )}
    </Screen>
  );
}
