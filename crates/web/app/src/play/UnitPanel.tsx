import { ask } from "../engine/client";
import type { Card, Offer } from "../engine/messages";
import { href } from "../route";
import { Button, Caption, Fold, OpenFirst } from "../ui/controls";
import { useLoaded } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Facts } from "./UnitRow";
import type { Session } from "./useSession";

function Profile({ card }: { card: Card }) {
  return (
    <section class="card profile">
      <h3>{card.label}</h3>
      <dl>
        {card.stats.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {card.rules.length > 0 && <p class="faint">{card.rules.join(", ")}</p>}
    </section>
  );
}

export function UnitPanel({ session: { game, next, start }, name }: { session: Session; name: string }) {
  const { value: sheet, problem } = useLoaded(
    () => ask("Sheet", { game: game.saved, unit: name }),
    [game.saved],
  );
  const unit = next.players.flatMap((player) => player.units).find((own) => own.name === name);
  // Before play, setting the table is just what is wanted. Later it is marked as unchecked.
  const isSettingOut = next.round === 0;
  const setter = (offer: Offer) => (
    <Button key={offer.label} onClick={() => start(offer.entry, isSettingOut)}>
      {offer.label}
    </Button>
  );
  const isFirst = isSettingOut || unit?.is_in_doubt;
  const byHand = sheet && (
    <Fold label={isSettingOut ? "Set how it starts" : "Catch up: set how it stands now"} isOpen={isFirst}>
      <h3>{sheet.counted}</h3>
      <fieldset class="grid" aria-label={sheet.counted}>
        {sheet.strengths.map(setter)}
      </fieldset>
      <div class="chips">{sheet.statuses.map(setter)}</div>
      <Fold label="Who it is with">
        <div class="chips">{sheet.states.map(setter)}</div>
      </Fold>
    </Fold>
  );
  return (
    <Screen title={unit?.label ?? name} back={href("game", game.id)}>
      {unit && <Facts unit={unit} />}
      {!sheet && (problem ? <Problem problem={problem} /> : <Waiting label="Looking" />)}
      {sheet && (
        <>
          {isFirst && byHand}
          <OpenFirst
            items={sheet.unit.offers}
            show={(offer) => (
              <Button key={offer.label} class="row" onClick={() => start(offer.entry)}>
                <Caption label={offer.label} note={offer.barred} />
              </Button>
            )}
          />
          {!isFirst && byHand}
          {sheet.rules.length > 0 && <p class="faint">{sheet.rules.join(", ")}</p>}
          {sheet.cards.map((card) => (
            <Profile key={card.label} card={card} />
          ))}
        </>
      )}
    </Screen>
  );
}
