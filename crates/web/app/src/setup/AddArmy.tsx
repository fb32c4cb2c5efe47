import { useState } from "preact/hooks";
import { pasted, read } from "../device/files";
import { withStore } from "../device/store";
import { ask } from "../engine/client";
import type { Army, File } from "../engine/messages";
import { Button } from "../ui/controls";
import { FileButton, TextArea, TextField } from "../ui/fields";
import { useTask } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";

const EXAMPLE = "A list builder's export, or set-up lines:\nmodel orc: M 4, WS 3, ...\nunit mob: me, 20 orc";

/** Keeps an army. One of the same name is replaced only if the player says so. */
async function keep(army: Army): Promise<Army> {
  const taken = await withStore((database) => database.getAll("armies"));
  const isTaken = (name: string) =>
    taken.some((other) => other.game === army.game && other.name === name && other.lines !== army.lines);
  let { name } = army;
  if (isTaken(name) && !confirm(`Replace the ${name} that you have? Cancel keeps both.`)) {
    for (let copy = 2; isTaken(name); copy++) name = `${army.name} ${copy}`;
  }
  await withStore((database) => database.put("armies", { ...army, name }));
  return { ...army, name };
}

export function AddArmy({ game, onAdd }: { game: string; onAdd(armies: Army[]): void }) {
  const [[text, setText], [name, setName], task] = [useState<string>(), useState(""), useTask()];
  const add = (files: () => Promise<File[]>) =>
    task.run(async () => {
      const added: Army[] = [];
      for (const file of await files()) {
        const armies = await ask("Armies", { file, game });
        for (const army of armies)
          added.push(await keep(name && armies.length === 1 ? { ...army, name } : army));
      }
      setText(undefined);
      setName("");
      onAdd(added);
    });
  return (
    <>
      <div class="pair">
        <FileButton onPick={(files) => add(() => Promise.all(files.map(read)))}>Add a list</FileButton>
        <Button isPressed={text !== undefined} onClick={() => setText(text === undefined ? "" : undefined)}>
          Paste one
        </Button>
      </div>
      {text !== undefined && (
        <>
          <TextArea label="The list" hint={EXAMPLE} value={text} onChange={setText} />
          <TextField label="What to call it" value={name} onChange={setName} />
          <Button onClick={() => add(async () => [await pasted("Pasted list", text)])}>Add it</Button>
        </>
      )}
      {task.isBusy && <Waiting label="Reading" />}
      <Problem problem={task.problem} />
    </>
  );
}
