import { useState } from "preact/hooks";
import type { Answer, Choice, Named, Question, Share } from "../engine/messages";
import { Button, Caption, OpenFirst, Stepper } from "../ui/controls";
import { Tick, toggled } from "../ui/fields";
import { Dice } from "./Dice";
import { Weapons } from "./Weapons";

interface Props {
  question: Question;
  onAnswer(answer: Answer): void;
  onRoll(): void;
}

function Several({ units, least, onDone }: { units: Named[]; least: number; onDone(names: string[]): void }) {
  const [names, setNames] = useState<string[]>([]);
  const tick = ({ name, label, barred }: Named) => (
    <Tick
      key={name}
      label={label}
      hint={barred ?? undefined}
      value={names.includes(name)}
      onChange={() => setNames(toggled(names, name))}
    />
  );
  return (
    <>
      <div class="ticks stack">
        <OpenFirst items={units} show={tick} />
      </div>
      <Button class="main stuck" isDisabled={names.length < least} onClick={() => onDone(names)}>
        {names.length > 0 || least > 0 ? `These ${names.length}` : "None"}
      </Button>
    </>
  );
}

function Shares({ units, onDone }: { units: Named[]; onDone(shares: Share[]): void }) {
  const [shares, setShares] = useState(units.map(({ name }) => ({ name, number: 0 })));
  return (
    <>
      <div class="list">
        {units.map(({ name, label }, at) => (
          <div key={name} class="split padded">
            <Caption label={label} />
            <Stepper
              label={label}
              value={shares[at]?.number ?? 0}
              onChange={(number) => setShares(shares.with(at, { name, number }))}
            />
          </div>
        ))}
      </div>
      <Button class="main stuck" onClick={() => onDone(shares.filter((share) => share.number > 0))}>
        These numbers
      </Button>
    </>
  );
}

function Field({ question: { label, input }, onAnswer, onRoll }: Props) {
  const button = (kind: string) => (choice: Choice) => (
    <Button key={`${choice.label} ${choice.note}`} class={kind} onClick={() => onAnswer(choice.answer)}>
      {kind ? <Caption label={choice.label} note={choice.barred ?? choice.note} /> : choice.label}
    </Button>
  );
  switch (input.kind) {
    case "List":
      if (input.choices.some((choice) => choice.note || choice.barred)) {
        return <OpenFirst items={input.choices} show={button("row")} />;
      }
      return <div class="words">{input.choices.map(button(""))}</div>;
    case "Grid":
      return <div class="grid">{input.choices.map(button(""))}</div>;
    case "Weapons":
      return <Weapons armoury={input.armoury} onDone={(groups) => onAnswer({ kind: "Weapons", groups })} />;
    case "Dice":
      return <Dice label={label} pool={input.pool} onAnswer={onAnswer} onRoll={onRoll} />;
    case "Units":
      return (
        <Several
          units={input.units}
          least={0}
          onDone={(values) => onAnswer({ kind: "Values", spot: input.spot, values })}
        />
      );
    case "Friends":
      return (
        <Several
          units={input.units}
          least={1}
          onDone={(words) => onAnswer({ kind: "Words", slot: input.slot, words })}
        />
      );
    case "Shares":
      return (
        <Shares
          units={input.units}
          onDone={(shares) => onAnswer({ kind: "Shares", spot: input.spot, shares })}
        />
      );
  }
}

export function Asked(props: Props) {
  const { label, note } = props.question;
  return (
    <fieldset class="question stack" aria-label={label}>
      <h2>
        {label} {note && <small>{note}</small>}
      </h2>
      <Field {...props} />
    </fieldset>
  );
}
