import { ask } from "../engine/client";
import type { SetUp } from "../engine/messages";
import { Fold } from "../ui/controls";
import { useLoaded } from "../ui/hooks";
import { Problem, sentence } from "../ui/Problem";

/** Which of the armies' rules will be checked. */
export function Coverage({ setUp }: { setUp: SetUp }) {
  // Names bear on nothing, and change with every letter that is typed.
  const sides = setUp.sides.map((side, at) => ({ ...side, name: `Player ${at + 1}`, nonce: "" }));
  const set_up = { ...setUp, sides };
  const { value, problem } = useLoaded(() => ask("Coverage", { set_up }), [JSON.stringify(set_up)]);
  if (!value) return <Problem problem={problem} />;
  const { checked, unchecked } = value;
  const notes = [...new Set([...value.notes, ...sides.flatMap((side) => side.army?.warnings ?? [])])];
  return (
    <div class={`notice ${unchecked.length > 0 ? "unchecked" : "legal"}`}>
      <p class="kind">What will be checked</p>
      <p>
        The core rules, and {checked.length} special {checked.length === 1 ? "rule" : "rules"}.
        {unchecked.length > 0 && ` Not these, so check them by the book: ${unchecked.join(", ")}.`}
      </p>
      {notes.map((note) => (
        <p key={note} class="faint">
          {sentence(note)}
        </p>
      ))}
      {checked.length > 0 && (
        <Fold label="The special rules">
          <p class="faint">{checked.join(", ")}</p>
        </Fold>
      )}
    </div>
  );
}
