import { useState } from "preact/hooks";
import { download, fileName } from "../device/files";
import { withStore } from "../device/store";
import { catalogue, gameTitle } from "../engine/catalogue";
import type { Army } from "../engine/messages";
import { href } from "../route";
import { AddArmy } from "../setup/AddArmy";
import { Coverage } from "../setup/Coverage";
import { blank, newSide } from "../setup/choices";
import { Button, Segments } from "../ui/controls";
import { useLoaded, useTask } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { Screen } from "../ui/Screen";

export function Armies() {
  const [[game, setGame], [changes, setChanges]] = [useState("heresy"), useState(0)];
  const [known, task] = [useLoaded(catalogue, []), useTask()];
  const armies = useLoaded(() => withStore((database) => database.getAll("armies")), [changes]);
  const system = known.value?.games.find(({ name }) => name === game);
  const remove = (army: Army) =>
    confirm(`Delete ${army.name}? Games that were played with it keep their own copy.`) &&
    task.run(async () => {
      await withStore((database) => database.delete("armies", [army.game, army.name]));
      setChanges(changes + 1);
    });
  function added([army]: Army[]) {
    setGame(army?.game ?? game);
    setChanges(changes + 1);
  }
  return (
    <Screen title="Armies" back={href()}>
      <Problem problem={known.problem ?? armies.problem ?? task.problem} />
      <Segments
        label="Game"
        options={(known.value?.games ?? []).map(({ name }) => [name, gameTitle(name)])}
        value={game}
        onChange={setGame}
      />
      <AddArmy game={game} onAdd={added} />
      {system &&
        armies.value
          ?.filter((army) => army.game === game)
          .map((army) => (
            <section key={army.name} class="card stack">
              <h2>{army.name}</h2>
              <p class="faint">{army.units.map(([, label]) => label).join(", ")}</p>
              <Coverage setUp={{ ...blank(system), sides: [newSide("Player", army)] }} />
              <div class="pair">
                <Button onClick={() => download(`${fileName(army.name)}.txt`, army.lines)}>Export</Button>
                <Button onClick={() => remove(army)}>Delete</Button>
              </div>
            </section>
          ))}
    </Screen>
  );
}
