import { Refusal, stop } from "../engine/client";
import type { Fault } from "../engine/messages";
import { Button } from "./controls";

/** The engine words things for a terminal: in lower case, and with backticks for quotes. */
export const sentence = (text: string) =>
  text.replace(/`([^`]*)`/g, "“$1”").replace(/^./, (first) => first.toUpperCase());

function Marked({ fault }: { fault: Fault }) {
  const [before, at, after] = fault.text;
  const place = [fault.file, fault.line > 0 && `line ${fault.line}`].filter(Boolean).join(", ");
  return (
    <div>
      <p>
        <b>{sentence(fault.message)}</b> {place && <small>{place}</small>}
      </p>
      {(before || at || after) && (
        <pre>
          {before}
          <mark>{at}</mark>
          {after}
        </pre>
      )}
      {fault.notes.map((note) => (
        <p key={note}>{sentence(note)}</p>
      ))}
    </div>
  );
}

export function Problem({ problem }: { problem: unknown }) {
  if (!problem) return null;
  return (
    <div class="notice breach stack" role="alert">
      {problem instanceof Refusal ? (
        problem.failure.faults.map((fault) => <Marked key={`${fault.line} ${fault.message}`} fault={fault} />)
      ) : (
        <p>{problem instanceof Error ? problem.message : String(problem)}</p>
      )}
    </div>
  );
}

/** It appears only after a moment, so that quick work doesn't flicker. */
export function Waiting({ label }: { label: string }) {
  return (
    <div class="waiting" role="status">
      <span>{label}…</span>
      <Button onClick={() => stop("Stopped.")}>Stop</Button>
    </div>
  );
}
