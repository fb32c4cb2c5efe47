import { useState } from "preact/hooks";
import type { Answer, Pool, Reading } from "../engine/messages";
import { Button, Numbers, Stepper, upTo } from "../ui/controls";
import { sentence } from "../ui/Problem";
import { Faces } from "./Faces";

/** Up to this many, tapping each die is as quick as counting each face. */
const FEW = 6;

interface Pad {
  pool: Pool;
  dice: number;
  onFaces(faces: string[]): void;
}

/** How many show each face, from the highest down. The rest are the lowest. */
function Tally({ pool, dice, onFaces }: Pad) {
  const [counts, setCounts] = useState<number[]>([]);
  const faces = pool.faces.toReversed();
  const left = (some: number[]) => some.reduce((rest, count) => rest - count, dice);
  function add(count: number) {
    const all = [...counts, count];
    if (left(all) > 0 && all.length < faces.length - 1) return setCounts(all);
    onFaces([...all, left(all)].flatMap((own, at) => Array(own).fill(faces[at])));
  }
  const label = `How many ${faces[counts.length]}s?`;
  return (
    <>
      <h3 aria-live="polite">
        {label}{" "}
        <small>
          {counts.map((count, at) => `${count} × ${faces[at]}`).join(", ") || "A rule needs the faces"}
        </small>
      </h3>
      <Numbers label={label} numbers={upTo(0, left(counts))} onPick={add} />
      {counts.length > 0 && (
        <Button class="quiet" onClick={() => setCounts([])}>
          Start these dice again
        </Button>
      )}
    </>
  );
}

function needed({ score, goal }: Pool): string | undefined {
  if (score !== null) return score > 6 ? "can't pass" : `${score}+`;
  return goal ? `${goal.number}${goal.is_most ? " or less" : "+"}` : undefined;
}

interface Props {
  label: string;
  pool: Pool;
  onAnswer(answer: Answer): void;
  onRoll(): void;
}

export function Dice({ label, pool, onAnswer, onRoll }: Props) {
  const [[dice, setDice], [reading, setReading]] = [useState(pool.dice), useState(pool.reading)];
  const { spot, score, goal, is_a_defence } = pool;
  const need = needed(pool);
  const onFaces = (values: string[]) => onAnswer({ kind: "Values", spot, values });
  const onCount = (count: number) =>
    onAnswer({ kind: "Count", spot, passed: is_a_defence ? dice - count : count, of: dice });
  const counted = `How many ${is_a_defence ? "failed" : "passed"}?`;
  const isByDie = reading === "Faces" || (reading === "Tally" && (dice <= FEW || pool.rerolls !== null));
  const byFace: Reading = is_a_defence || score === null ? "Faces" : "Tally";
  const summed: Reading | false = pool.reading === "Total" ? "Total" : score !== null && dice > 1 && "Count";
  const other = reading === summed ? byFace : summed;
  return (
    <>
      <div class="due">
        <p role="status" aria-label={`${label}: ${dice} dice${need ? `, ${need}` : ""}`}>
          <b>{dice}</b> {dice === 1 ? "die" : "dice"}
          {need && <b class={need.length > 3 ? "score long" : "score"}>{need}</b>}
        </p>
        {!pool.is_seeded && <Stepper label="Dice rolled" least={1} value={dice} onChange={setDice} />}
      </div>
      {goal && <p class="faint">{sentence(goal.note)}</p>}
      {pool.rerolls && <p class="faint">{pool.rerolls}.</p>}
      {pool.is_seeded ? (
        <Button class="main roll" icon="die" onClick={onRoll}>
          Roll
        </Button>
      ) : (
        <>
          {reading === "Count" && (
            <>
              <h3>{counted}</h3>
              <Numbers label={counted} numbers={upTo(0, dice)} onPick={onCount} />
            </>
          )}
          {reading === "Total" && (
            <>
              <h3>What is the total?</h3>
              <Numbers
                label="The total"
                numbers={upTo(dice, dice * pool.faces.length)}
                passes={(total) =>
                  goal !== null && (goal.is_most ? total <= goal.number : total >= goal.number)
                }
                onPick={(total) => onFaces([String(total)])}
              />
            </>
          )}
          {isByDie && <Faces key={dice} pool={pool} dice={dice} onFaces={onFaces} />}
          {reading === "Tally" && !isByDie && <Tally key={dice} pool={pool} dice={dice} onFaces={onFaces} />}
          {other && (
            <Button class="quiet" onClick={() => setReading(other)}>
              {other === summed ? `Give just the ${other.toLowerCase()}` : "Give the faces"}
            </Button>
          )}
        </>
      )}
    </>
  );
}
