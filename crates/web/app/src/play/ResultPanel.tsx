import { useState } from "preact/hooks";
import type { Ending } from "../engine/messages";
import { href } from "../route";
import { Button } from "../ui/controls";
import { Select, TextField } from "../ui/fields";
import { Screen } from "../ui/Screen";
import { entryOf, type Session } from "./useSession";

export function ResultPanel({ session: { game, next, start } }: { session: Session }) {
  const isSlip = game.purpose === "slip";
  const [scores, setScores] = useState(next.players.map((player) => (isSlip ? "" : String(player.score))));
  const [how, setHow] = useState("0");
  const endings: [string, Ending][] = [
    ["It was played out", { kind: "PlayedOut" }],
    ["Time was called", { kind: "Time" }],
    ...next.players.map(({ name, label }): [string, Ending] => [
      `${label} conceded`,
      { kind: "Conceded", player: name },
    ]),
  ];
  function finish() {
    const stated = next.players.map(({ name }, at) => ({ name, number: Number(scores[at]) }));
    start(
      entryOf({ kind: "Result", scores: stated, ending: endings[Number(how)]?.[1] ?? { kind: "PlayedOut" } }),
      true,
    );
  }
  const footer = (
    <Button class="main" isDisabled={!scores.every((score) => /^-?\d{1,6}$/.test(score))} onClick={finish}>
      Log the result
    </Button>
  );
  return (
    <Screen title="The result" back={isSlip ? href() : href("game", game.id)} footer={footer}>
      <div class="pair final">
        {next.players.map((player, at) => (
          <TextField
            key={player.name}
            label={`${player.label}'s score`}
            type="number"
            value={scores[at] ?? ""}
            onChange={(score) => setScores(scores.with(at, score))}
          />
        ))}
      </div>
      <Select
        label="How it ended"
        options={endings.map(([label], at) => [String(at), label])}
        value={how}
        onChange={setHow}
      />
    </Screen>
  );
}
