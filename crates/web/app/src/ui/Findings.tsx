import type { Remark } from "../engine/messages";
import { Fold } from "./controls";
import { sentence } from "./Problem";

export function Working({ steps, isOpen }: { steps: string[]; isOpen?: boolean }) {
  if (steps.length === 0) return null;
  return (
    <Fold label="The working" isOpen={isOpen}>
      <ol class="working">
        {steps.map((step) => (
          <li key={step}>{sentence(step)}</li>
        ))}
      </ol>
    </Fold>
  );
}

function title({ kind, player }: Remark) {
  return player && kind !== "unchecked" ? `${kind} ${kind === "query" ? "for" : "by"} ${player}` : kind;
}

/** `inFull` adds each one's place, advice and working. */
export function Findings({ findings, inFull }: { findings: Remark[]; inFull?: boolean }) {
  return (
    <>
      {findings.map((finding) => (
        <div key={`${finding.line} ${finding.message}`} class={`notice ${finding.kind}`}>
          <p class="kind">
            {title(finding)} {inFull && <small>line {finding.line}</small>}
          </p>
          <p>{sentence(finding.message)}</p>
          {inFull && (
            <>
              {finding.notes.map((note) => (
                <p key={note} class="faint">
                  {sentence(note)}
                </p>
              ))}
              <Working steps={finding.working} isOpen={findings.length === 1} />
              <p class="faint">Rule: {finding.rule}</p>
            </>
          )}
        </div>
      ))}
    </>
  );
}
