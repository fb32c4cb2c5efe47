import type { Verdict } from "../engine/messages";
import { Fold } from "../ui/controls";
import { Findings } from "../ui/Findings";
import { sentence } from "../ui/Problem";

const MEANINGS: Record<string, string> = {
  legal: "Every action was checked, and no breach stands.",
  unproven: "No breach, but not everything could be checked.",
  queried: "No breach, but someone should look at this.",
  illegal: "A rule was broken, and no judge has waived it.",
  unreadable: "It has errors, which are marked below.",
  altered: "It was changed after it was sealed or signed.",
  truncated: "It has been cut short.",
  verified: "Every game, pairing and score is as published.",
  refused: "What was published doesn't follow from its own data.",
};

export function Banner({ word, detail }: { word: string; detail?: string }) {
  const tone =
    { verified: "legal", legal: "legal", unproven: "unproven", queried: "queried" }[word] ?? "illegal";
  return (
    <section class={`banner ${tone}`} aria-label="Verdict">
      <div>
        <h2>{word}</h2>
        <p>{MEANINGS[word]}</p>
        {detail && <p class="faint">{detail}</p>}
      </div>
    </section>
  );
}

export function VerdictView({ verdict }: { verdict: Verdict }) {
  const [checked, played] = verdict.checked;
  const hashes = [
    ["head", verdict.is_sealed ? null : verdict.head && `${verdict.head}, once sealed`],
    ["state", verdict.state_hash],
  ];
  return (
    <>
      <Banner
        word={verdict.verdict}
        detail={[`Actions checked: ${checked} of ${played}`, verdict.counts].filter(Boolean).join("; ")}
      />
      <Findings findings={verdict.faults} inFull />
      {verdict.summaries.length > 0 && (
        <Fold label="What couldn't be checked">
          {verdict.summaries.map((summary) => (
            <p key={summary} class="faint">
              {sentence(summary)}
            </p>
          ))}
        </Fold>
      )}
      <Fold label="What it rests on">
        <dl class="grounds">
          {[...verdict.grounds, ...hashes].map(
            ([label, text]) =>
              text && (
                <div key={`${label} ${text}`}>
                  <dt>{label}</dt>
                  <dd>{text}</dd>
                </div>
              ),
          )}
        </dl>
      </Fold>
    </>
  );
}
