import { useState } from "preact/hooks";
import { pasted, read } from "../device/files";
import { addGame, allGames, type Game, saveGame } from "../device/store";
import { ask, Refusal } from "../engine/client";
import type { File, Verdict } from "../engine/messages";
import { isTrusted, keepEvent, type Published, Trust } from "../event/Trust";
import { go, href } from "../route";
import { Button, Fold } from "../ui/controls";
import { FileButton, TextArea } from "../ui/fields";
import { useTask } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Actions } from "./Actions";
import { Result } from "./Agree";
import { Banner, VerdictView } from "./VerdictView";

type Opened = { file: File; verdict: Verdict };

/** The others that were picked with a log are the lists and rules that it names. */
const isNamedByALog = ({ name }: File) => /\.(rosz?|json|toml|rules)$/i.test(name);

/** A game that is already here gains what the copy adds: more play, or other signatures. */
async function merged({ file, verdict }: Opened): Promise<Game | undefined> {
  const [games, head, copy] = [await allGames(), verdict.head ?? undefined, atob(file.bytes)];
  const earlier = games.find((game) => copy.startsWith(atob(game.saved.bytes)));
  const own = earlier ?? games.find((game) => game.head === head);
  if (!own) return undefined;
  const codes = verdict.signatures.map((signature) => signature.code);
  const bytes = earlier ? file.bytes : await ask("Countersign", { file: own.saved.bytes, codes });
  return saveGame({ ...own, head, saved: { ...own.saved, bytes } });
}

async function keep(opened: Opened) {
  const { file, verdict } = opened;
  const title = verdict.players.map((player) => player.label).join(" v ");
  const fields = {
    title,
    status: "From a file",
    saved: { bytes: file.bytes, seed: null },
    head: verdict.head ?? undefined,
  };
  go("game", ((await merged(opened)) ?? (await addGame({ purpose: "game", ...fields }))).id);
}

export function Open() {
  const [[opened, setOpened], [text, setText], task] = [useState<Opened>(), useState(""), useTask()];
  const [published, setPublished] = useState<Published>();
  const open = (picked: () => Promise<File[]>) =>
    task.run(async () => {
      setOpened(undefined);
      setPublished(undefined);
      const beside = await picked();
      const file = beside.find((own) => !isNamedByALog(own)) ?? beside[0];
      if (!file) return;
      const organiser = await ask("Organiser", { file: file.bytes });
      if (organiser) {
        const own = { file: file.bytes, organiser };
        return (await isTrusted(own)) ? keepEvent(own) : setPublished(own);
      }
      setOpened({
        file,
        verdict: await ask("Verify", { file, beside: beside.filter((own) => own !== file) }),
      });
    });
  const isFinished = opened?.verdict.players.some((player) => player.score !== null);
  const footer = (
    <div class="bar">
      <FileButton
        class={opened || published ? "" : "main"}
        onPick={(files) => open(() => Promise.all(files.map(read)))}
      >
        Choose a file
      </FileButton>
      {opened?.verdict.is_sealed && (
        <Button class="main" onClick={() => task.run(() => keep(opened))}>
          {isFinished ? "Keep it, or sign" : "Carry on with it"}
        </Button>
      )}
    </div>
  );
  return (
    <Screen title="Open a file" back={href()} footer={footer}>
      {task.isBusy && <Waiting label="Checking" />}
      {task.problem instanceof Refusal && <Banner word={task.problem.failure.verdict} />}
      <Problem problem={task.problem} />
      {published ? (
        <Trust published={published} />
      ) : opened ? (
        <>
          <p class="faint">{opened.file.name}</p>
          <Result players={opened.verdict.players} />
          <VerdictView verdict={opened.verdict} />
          <Actions key={opened.verdict.head} actions={opened.verdict.actions} />
        </>
      ) : (
        <p>
          A sealed game, an event's publication, or a text log. With a log, choose any lists or rules that it
          names too.
        </p>
      )}
      <Fold label="Paste a log">
        <TextArea label="The log" hint="game heresy-3" value={text} onChange={setText} />
        <Button onClick={() => open(async () => [await pasted("Pasted log", text)])}>Check it</Button>
      </Fold>
    </Screen>
  );
}
