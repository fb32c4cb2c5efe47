import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Next, Offer, Player } from "../engine/messages";
import { href } from "../route";
import { Button, Caption } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { sentence } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { UnitRow } from "./UnitRow";
import type { Session } from "./useSession";

const canAct = (player: Player) => player.units.some((unit) => unit.offers.length > 0);

/** The army to show on a narrow screen: the one that can act, until another is asked for. */
function useShown(next: Next): [string | undefined, (name: string) => void] {
  const able = next.players.filter(canAct);
  const due = able.length === 1 ? able[0]?.name : next.active;
  const [choice, setChoice] = useState({ due, name: due });
  const name = (choice.due === due ? choice.name : due) ?? choice.name ?? next.players[0]?.name;
  if (choice.due !== due) setChoice({ due, name });
  return [name, (chosen) => setChoice({ due, name: chosen })];
}

function Prompts({ session: { next, start } }: { session: Session }) {
  const prompt = (kind: string) => (offer: Offer) => (
    <Button
      key={`${offer.who} ${offer.label}`}
      class={`row ${kind}`}
      onClick={() => start(offer.entry, true)}
    >
      <Caption label={offer.label} note={offer.who} />
      <span class="tag">{kind}</span>
    </Button>
  );
  if (next.owed.length + next.reactions.length === 0) return null;
  return (
    <section class="prompts" aria-label="Due now">
      {next.reactions.map(prompt("optional"))}
      {next.owed.map(prompt("owed"))}
    </section>
  );
}

function LastAction({ session: { next, done, undo } }: { session: Session }) {
  if (!next.last) return null;
  const fault = next.last.findings.find(({ kind }) => kind === "breach" || kind === "query");
  const changes = done?.outcome.changes.map(({ who, what }) => `${who} ${what}`).join("; ");
  const step = done?.outcome.working.at(-1);
  return (
    <div class="split last">
      <p class={fault?.kind} role="status">
        <Caption
          label={done?.title ?? next.last.text}
          note={fault?.message ?? (changes || (step && sentence(step)))}
        />
      </p>
      <Button icon="undo" onClick={undo}>
        Undo
      </Button>
    </div>
  );
}

export function Table({ session, isCovered }: { session: Session; isCovered: boolean }) {
  const { game, next, start } = session;
  const [shown, setShown] = useShown(next);
  const columns = useRef<HTMLDivElement>(null);
  // Another army, or another turn, is read from its top.
  useEffect(() => void columns.current?.parentElement?.scrollTo(0, 0), [shown, next.round, next.active]);
  const isDispute = game.purpose === "dispute";
  const isWaiting = next.round === 0 && !isDispute;
  const active = next.players.find((player) => player.name === next.active);
  const title = isDispute ? "The dispute" : isWaiting ? "Before the battle" : `Round ${next.round}`;
  const armies = useMemo(
    () =>
      next.players.map((player) => (
        <section
          key={player.name}
          class={`army ${player.name === shown ? "shown" : ""}`}
          aria-label={`${player.label}'s army`}
        >
          {player.facts.length > 0 && <p class="notice unchecked">{player.facts.join(", ")}</p>}
          {[
            ...player.units.filter((unit) => !unit.is_gone),
            ...player.units.filter((unit) => unit.is_gone),
          ].map((unit) => (
            <UnitRow
              key={unit.name}
              unit={isWaiting ? { ...unit, offers: [] } : unit}
              link={href("game", game.id, "unit", unit.name)}
              onStart={(entry) => start(entry, true)}
            />
          ))}
          {player.units.some((unit) => unit.is_in_doubt) && (
            <small>
              A range or a “?” is something that the log leaves open. Tap the unit to say how it stands.
            </small>
          )}
        </section>
      )),
    [next, shown],
  );
  const tabs = (
    <fieldset class="scores" aria-label="Armies">
      {next.players.map((player) => (
        <Button key={player.name} isPressed={player.name === shown} onClick={() => setShown(player.name)}>
          <span>{player.label}</span>
          {!isDispute && <b title="Score">{player.score}</b>}
        </Button>
      ))}
    </fieldset>
  );
  const log = (
    <a class="button" href={href("game", game.id, "log")}>
      <Icon name="log" />
      {isDispute ? "Verdict" : "Log"}
      {next.faults > 0 && (
        <span class="count" title="Breaches and queries">
          {next.faults}
        </span>
      )}
    </a>
  );
  const footer = (
    <>
      {!isCovered && <Prompts session={session} />}
      <LastAction session={session} />
      {!isDispute && (
        <div class="bar">
          {!isWaiting && (
            <a class="button" href={href("game", game.id, "more")}>
              <Icon name="more" />
              More
            </a>
          )}
          {next.turns.map((turn) => (
            <Button
              key={turn.label}
              class={isWaiting ? "main" : "onward"}
              onClick={() => start(turn.entry, true)}
            >
              {turn.label}
              {!isWaiting && <Icon name="next" />}
            </Button>
          ))}
        </div>
      )}
    </>
  );
  return (
    <Screen
      class="table"
      title={active && !isDispute ? `${title} · ${active.label}` : title}
      back={href()}
      beside={log}
      under={tabs}
      footer={footer}
    >
      {isWaiting && (
        <p class="faint">
          Tap a unit to see its profile, or to say where it starts: in reserve, aboard or joined.
        </p>
      )}
      {isDispute && !next.last && (
        <p class="faint">
          Tap a unit to set its losses or to log a move that came first. Then make the attack.
        </p>
      )}
      <div class="columns" ref={columns}>
        {armies}
      </div>
    </Screen>
  );
}
