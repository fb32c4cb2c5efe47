import { useState } from "preact/hooks";
import { useUpdate } from "../device/hooks";
import { allGames, type Game, type KeptEvent, removeGame, withStore } from "../device/store";
import { href } from "../route";
import { Button, Caption } from "../ui/controls";
import { useLoaded, useTask } from "../ui/hooks";
import { Icon, type IconName } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { Screen } from "../ui/Screen";

const PLACES: [IconName, string, string, string][] = [
  ["scales", "Settle a dispute", "One attack, and the verdict with its working", href("new", "dispute")],
  ["pen", "Sign a score slip", "Just the result, signed by you both", href("new", "slip")],
  ["file", "Open a file", "A log, a signed game or an event", href("open")],
  ["flag", "Armies", "Lists that you have added", href("armies")],
  ["key", "Your key and backups", "To sign with, and to lose nothing", href("key")],
];

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

export function Home() {
  const [removals, setRemovals] = useState(0);
  const [games, task, update] = [useLoaded(allGames, [removals]), useTask(), useUpdate()];
  const events = useLoaded(() => withStore((database) => database.getAll("events")), [removals]);
  const forget = ({ organiser, name }: KeptEvent) =>
    confirm(`Forget ${name}? Your games in it are kept.`) &&
    task.run(async () => {
      await withStore((database) => database.delete("events", [organiser, name]));
      setRemovals(removals + 1);
    });
  const remove = (game: Game) =>
    confirm(`Delete ${game.title}? Only a copy that you have exported will be left.`) &&
    task.run(() => removeGame(game.id).then(() => setRemovals(removals + 1)));
  return (
    <Screen
      title="Provost"
      class="home"
      under={<p>It knows both armies, does the arithmetic, and remembers what is owed.</p>}
      footer={
        <a class="button main" href={href("new", "game")}>
          <Icon name="die" />
          Keep a game
        </a>
      }
    >
      <Problem problem={games.problem ?? task.problem} />
      {update && <Button onClick={update}>A new version is ready: switch to it</Button>}
      {games.value && games.value.length > 0 && (
        <section class="list" aria-label="Your games">
          {games.value.map((game) => (
            <div key={game.id} class="split">
              <a class="button row" href={href("game", game.id)}>
                <Caption
                  label={game.title}
                  note={`${game.status} · ${new Date(game.updated).toLocaleDateString()}`}
                />
              </a>
              <Button class="round" icon="bin" label={`Delete ${game.title}`} onClick={() => remove(game)} />
            </div>
          ))}
        </section>
      )}
      {events.value?.map((event) => (
        <div key={event.organiser + event.name} class="list">
          <div class="split">
            <a class="button row" href={href("event", event.organiser, event.name)}>
              <Caption label={event.name} note={`An event · publication ${event.publication}`} />
            </a>
            <Button class="round" icon="bin" label={`Forget ${event.name}`} onClick={() => forget(event)} />
          </div>
        </div>
      ))}
      <section class="list" aria-label="Other things to do">
        {PLACES.map(([icon, label, note, link]) => (
          <a key={label} class="button row" href={link}>
            <Icon name={icon} />
            <Caption label={label} note={note} />
          </a>
        ))}
      </section>
      <p class="faint">
        Nothing leaves this device unless you send it.
        {!isInstalled() &&
          " Add Provost to your home screen before you rely on it: a browser may clear a tab's storage."}
      </p>
    </Screen>
  );
}
