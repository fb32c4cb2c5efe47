import { useState } from "preact/hooks";
import { pasted, randomSeed, read } from "../device/files";
import type { File, SetUp, System } from "../engine/messages";
import { Button, Caption, Fold } from "../ui/controls";
import { FileButton, Select, TextArea, TextField, Tick, toggled } from "../ui/fields";
import { useTask } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { metaOf, withMeta } from "./choices";

interface Props {
  setUp: SetUp;
  onChange(setUp: SetUp): void;
}

export function RuleOptions({ system, setUp, onChange }: Props & { system: System }) {
  const [{ rules }, [text, setText], task] = [setUp, useState(""), useTask()];
  if (rules.kind !== "Named") return null;
  const setHouse = (house: File[]) => onChange({ ...setUp, rules: { ...rules, house } });
  const add = (files: Promise<File>[]) =>
    task.run(async () => {
      const added = await Promise.all(files);
      setHouse([...rules.house.filter((old) => added.every(({ name }) => name !== old.name)), ...added]);
    });
  return (
    <>
      {system.rulesets.length > 1 && (
        <Select
          label="Edition"
          options={system.rulesets.map(([name]) => [name, name])}
          value={rules.ruleset}
          onChange={(ruleset) => onChange({ ...setUp, rules: { ...rules, ruleset } })}
        />
      )}
      <Fold label={rules.house.length > 0 ? `House rules (${rules.house.length})` : "House rules"}>
        {rules.house.map((file) => (
          <div key={file.name} class="split">
            <Caption label={file.name} />
            <Button
              class="round"
              icon="bin"
              label={`Remove ${file.name}`}
              onClick={() => setHouse(toggled(rules.house, file))}
            />
          </div>
        ))}
        <FileButton onPick={(files) => add(files.map(read))}>Load a file of rules</FileButton>
        <TextArea
          label="Or write them"
          hint={'core rule "Braced"\n  when shooting, if stationary: +1 to hit'}
          value={text}
          onChange={setText}
        />
        <Button isDisabled={!text.trim()} onClick={() => add([pasted("typed.rules", text)])}>
          Use these rules
        </Button>
        <Problem problem={task.problem} />
      </Fold>
    </>
  );
}

export function BattleOptions({ system, setUp, onChange }: Props & { system: System }) {
  const field = (key: string) => ({
    value: metaOf(setUp, key),
    onChange: (value: string) => onChange(withMeta(setUp, key, value)),
  });
  const missions = system.missions.map((name): [string, string] => [name, name]);
  const setNonce = (at: number, nonce: string) =>
    onChange({ ...setUp, sides: setUp.sides.map((side, own) => (own === at ? { ...side, nonce } : side)) });
  return (
    <>
      {missions.length > 0 && (
        <Select label="Mission" options={[["", "Our own"], ...missions]} {...field("mission")} />
      )}
      {system.points && <TextField label="Points" type="number" {...field("points")} />}
      <Tick
        label="Provost rolls the dice"
        hint="From a seed that anyone can check afterwards"
        value={setUp.seed !== null}
        onChange={(isSeeded) => onChange({ ...setUp, seed: isSeeded ? randomSeed() : null })}
      />
      {setUp.seed !== null &&
        setUp.sides.map((side, at) => (
          <TextField
            key={side.id ?? at}
            label={`Any words from ${side.name}, to stir the dice`}
            value={side.nonce}
            onChange={(nonce) => setNonce(at, nonce)}
          />
        ))}
      <Tick
        label="We will log everything"
        hint="More is checked, and whatever you leave out is a breach"
        value={setUp.is_complete}
        onChange={(is_complete) => onChange({ ...setUp, is_complete })}
      />
    </>
  );
}
