import { useState } from "preact/hooks";
import { href } from "../route";
import { Button, Caption, Fold, Numbers, Segments, Stepper, upTo } from "../ui/controls";
import { TextArea, TextField } from "../ui/fields";
import { Screen } from "../ui/Screen";
import { Export } from "../verdict/Export";
import { RulingForm } from "./RulingForm";
import { entryOf, type Session } from "./useSession";

/** What isn't any one unit's to do. */
export function MorePanel({ session }: { session: Session }) {
  const { game, next, start } = session;
  const players = next.players.map(({ name, label }): [string, string] => [name, label]);
  const [player, setPlayer] = useState(next.active ?? players[0]?.[0] ?? "");
  const [[other, setOther], [typed, setTyped], [penalty, setPenalty]] = [
    useState(""),
    useState(""),
    useState(1),
  ];
  const choosePlayer = (label: string) => (
    <Segments label={label} options={players} value={player} onChange={setPlayer} />
  );
  const footer = (
    <a class="button main" href={href("game", game.id, "result")}>
      End the game
    </a>
  );
  return (
    <Screen title="More" back={href("game", game.id)} footer={footer}>
      <section class="card stack">
        <h2>Score points</h2>
        {choosePlayer("Who scores")}
        <Numbers
          label="Points"
          numbers={upTo(1, 12)}
          onPick={(points) => start(entryOf({ kind: "Score", player, points }), true)}
        />
      </section>
      {next.others.length > 0 && (
        <div class="list">
          {next.others.map((offer) => (
            <Button key={offer.label} class="row" onClick={() => start(offer.entry)}>
              <Caption label={offer.label} />
            </Button>
          ))}
        </div>
      )}
      <Fold label="Something that Provost doesn't know">
        <TextField label="What was played" value={other} onChange={setOther} />
        <Button
          isDisabled={!other.trim()}
          onClick={() => start(entryOf({ kind: "Other", text: other }), true)}
        >
          Log it
        </Button>
      </Fold>
      <Fold label="Type an action in the notation">
        <TextArea label="Its lines" value={typed} onChange={setTyped} />
        <Button isDisabled={!typed.trim()} onClick={() => start(entryOf({ kind: "Typed", text: typed }))}>
          Try it
        </Button>
      </Fold>
      <Fold label="A judge's penalty">
        {choosePlayer("Who loses points")}
        <Stepper label="Points lost" least={1} value={penalty} onChange={setPenalty} />
        <RulingForm
          session={session}
          rulings={[["Take the points", { kind: "Penalty", player, points: penalty }]]}
        />
      </Fold>
      <Fold label="Export the game so far">
        <Export game={game} />
      </Fold>
    </Screen>
  );
}
