import { useState } from "preact/hooks";
import type { Pool } from "../engine/messages";
import { Button, upTo } from "../ui/controls";
import { sentence } from "../ui/Problem";

/** Each face's pips, by their places in a square of nine. */
const PIPS: Record<string, number[]> = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

function Pips({ face }: { face: string }) {
  return (
    <svg viewBox="-1 -1 4 4" aria-hidden="true">
      {PIPS[face]?.map((place) => (
        <circle key={place} cx={place % 3} cy={Math.floor(place / 3)} r={0.36} />
      ))}
    </svg>
  );
}

/** One tap a die, in the order rolled. */
export function Faces({ pool, dice, onFaces }: { pool: Pool; dice: number; onFaces(faces: string[]): void }) {
  const [faces, setFaces] = useState<string[]>([]);
  // A re-roll takes two taps. This is empty until the first.
  const [first, setFirst] = useState<string>();
  const size = dice + Math.min(pool.lead.length, 1);
  const keys = faces.length === 0 && pool.lead.length > 0 ? pool.lead : pool.faces;
  function add(face: string) {
    if (first === "") return setFirst(face);
    const all = [...faces, first ? `${first}>${face}` : face];
    setFirst(undefined);
    if (all.length < size) setFaces(all);
    else onFaces(all);
  }
  return (
    <>
      {size > 1 && (
        <div class="split">
          <p class="thrown" aria-live="polite">
            {upTo(0, size - 1).map((at) => (
              <span key={at}>{faces[at]}</span>
            ))}
          </p>
          <Button
            class="round"
            icon="undo"
            label="Take back a die"
            isDisabled={faces.length === 0}
            onClick={() => setFaces(faces.slice(0, -1))}
          />
        </div>
      )}
      {first !== undefined && <h3>{first ? `The ${first} became` : "Before the re-roll, it showed"}</h3>}
      <fieldset class="faces" aria-label="Faces">
        {keys.map((face) => (
          <Button
            key={face}
            label={face}
            class={pool.score !== null && Number(face) >= pool.score ? "passes" : ""}
            onClick={() => add(face)}
          >
            {keys.length === 6 ? <Pips face={face} /> : sentence(face)}
          </Button>
        ))}
      </fieldset>
      {pool.rerolls && (
        <Button
          class="quiet"
          isPressed={first !== undefined}
          onClick={() => setFirst(first === undefined ? "" : undefined)}
        >
          The next die was re-rolled
        </Button>
      )}
    </>
  );
}
