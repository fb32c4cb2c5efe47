import { useState } from "preact/hooks";
import type { Outcome, Question } from "../engine/messages";
import type { Draft, Session } from "../play/useSession";
import { Button } from "../ui/controls";
import { Findings, Working } from "../ui/Findings";
import { sentence } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Asked } from "./Asked";
import { OddsView } from "./OddsView";

function OutcomeView({ outcome }: { outcome: Outcome }) {
  // An action that lacks one thing often has several findings about it.
  const pressing = outcome.findings.filter((finding) => finding.is_pressing);
  const last = outcome.working.at(-1);
  return (
    <section class="stack" aria-label="What it comes to">
      <div class="card outcome" role="status">
        {last && <p class="faint">{sentence(last)}</p>}
        {outcome.changes.map(({ who, what }) => (
          <p key={who}>
            <b>{who}</b> <span>{sentence(what)}</span>
          </p>
        ))}
        {outcome.changes.length === 0 && (
          <p>
            <span>Nothing changes</span>
          </p>
        )}
      </div>
      <Findings findings={pressing.length > 0 ? pressing : outcome.findings.slice(0, 1)} />
      <Working steps={outcome.working} />
    </section>
  );
}

/** One question at a time. Whatever else could be said waits behind a chip. */
function Questions({ session, draft: { entry, step } }: { session: Session; draft: Draft }) {
  const [aside, setAside] = useState<Question | "odds">();
  const { question, outcome, results } = step;
  const isDispute = session.game.purpose === "dispute";
  const hasFault = outcome?.findings.some(({ kind }) => kind === "breach" || kind === "query");

  const asked = (own: Question) => (
    <Asked key={own.label} question={own} onAnswer={session.answer} onRoll={session.roll} />
  );
  const pass = aside ? undefined : question?.pass;
  const footer = (
    <div class="bar">
      <Button icon="back" onClick={aside ? () => setAside(undefined) : session.back}>
        Back
      </Button>
      {pass && <Button onClick={() => session.answer(pass.answer)}>{pass.label}</Button>}
      {outcome && !aside && (
        <Button class={isDispute && results.length > 0 ? "" : "main"} icon="done" onClick={session.log}>
          {hasFault ? "Log it anyway" : "Done"}
        </Button>
      )}
    </div>
  );
  const cancel = <Button class="round" icon="close" label="Cancel" onClick={session.cancel} />;
  return (
    <Screen class="entry" title={step.title} beside={cancel} footer={footer}>
      {step.given.length > 0 && (
        <dl class="given">
          {step.given.map(({ label, value }) => (
            <div key={`${label} ${value}`}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {step.objection && <p class="notice query">{step.objection}. You can go on all the same.</p>}
      <div class="stack asked">
        {aside === "odds" ? <OddsView game={session.game.saved} entry={entry} /> : aside && asked(aside)}
        {!aside && (
          <>
            {question && asked(question)}
            {outcome && <OutcomeView outcome={outcome} />}

            <div class="chips">
              {step.extras.map((extra) => (
                <Button key={extra.label} onClick={() => setAside(extra)}>
                  {extra.label}
                </Button>
              ))}
              {question?.input.kind === "Dice" && <Button onClick={() => setAside("odds")}>Odds</Button>}
            </div>
            {results.length > 0 && (
              <section class="results stack" aria-label="The result">
                <p>
                  {question
                    ? "Or give just the result"
                    : isDispute
                      ? "What did the players do?"
                      : "If it went otherwise on the table"}
                </p>
                {results.map(asked)}
              </section>
            )}
          </>
        )}
      </div>
    </Screen>
  );
}

export function EntryPanel({ session, draft }: { session: Session; draft: Draft }) {
  // Each answer gives a fresh screen, which starts at its top with nothing half entered.
  return (
    <Questions
      key={`${draft.entry.answers.length} ${draft.step.given.length}`}
      session={session}
      draft={draft}
    />
  );
}
