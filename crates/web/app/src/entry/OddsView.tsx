import { ask } from "../engine/client";
import type { Entry, Saved } from "../engine/messages";
import { useLoaded } from "../ui/hooks";
import { Problem, sentence, Waiting } from "../ui/Problem";

export function OddsView({ game, entry }: { game: Saved; entry: Entry }) {
  const { value: odds, problem } = useLoaded(() => ask("Odds", { game, entry }), []);
  if (!odds) return problem ? <Problem problem={problem} /> : <Waiting label="Working out the odds" />;
  return (
    <section class="stack odds" aria-label="Odds">
      <h2>
        Odds <small>{odds.mean}</small>
      </h2>
      {odds.rows.map(([label, chance]) => (
        <p key={label} style={{ "--chance": `${chance * 100}%` }}>
          <span>{sentence(label)}</span> <b>{Math.round(chance * 100)}%</b>
        </p>
      ))}
      {odds.rows.length === 0 && <small>Nothing is likely to change.</small>}
      {odds.notes.map((note) => (
        <small key={note}>{sentence(note)}</small>
      ))}
    </section>
  );
}
