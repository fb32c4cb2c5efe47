import { decode, download, fileName, share } from "../device/files";
import type { Game } from "../device/store";
import { ask } from "../engine/client";
import { Button } from "../ui/controls";
import { useLoaded, useTask } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";

export function Export({ game }: { game: Game }) {
  // It is made beforehand, since a share sheet opens only straight after a tap.
  const { saved } = game;
  const made = async () => ({ of: saved, bytes: await ask("Export", { game: saved }) });
  const { value: file, problem } = useLoaded(made, [saved]);
  const [task, stem] = [
    useTask(),
    `${fileName(game.title)}-${new Date(game.updated).toLocaleDateString("sv")}`,
  ];
  if (!file) return <Problem problem={problem} />;
  // Just after a signature, the file in hand is still the unsigned one.
  const [bytes, isStale] = [file.bytes, file.of !== saved];
  const report = async () =>
    download(`${stem}.html`, await ask("Report", { file: { name: stem, bytes }, beside: [] }));
  return (
    <>
      <div class="pair">
        <Button isDisabled={isStale} onClick={() => task.run(() => share(`${stem}.replay`, decode(bytes)))}>
          Send the game
        </Button>
        <Button isDisabled={isStale} onClick={() => download(`${stem}.replay`, decode(bytes))}>
          Save the file
        </Button>
      </div>
      {game.purpose !== "slip" && (
        <Button isDisabled={isStale} class="quiet" onClick={() => task.run(report)}>
          Save a report with every roll
        </Button>
      )}
      {task.isBusy && <Waiting label="Writing" />}
      <Problem problem={task.problem} />
    </>
  );
}
