import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Action } from "../engine/messages";
import { Button } from "../ui/controls";
import { Findings } from "../ui/Findings";

const PAGE = 100;

/** A log's actions. Each opens to its lines, its findings and any `details`. */
export function Actions({
  actions,
  details,
}: {
  actions: Action[];
  details?(action: Action): ComponentChildren;
}) {
  const [[shown, setShown], [open, setOpen]] = [useState(PAGE), useState<number>()];
  if (actions.length === 0) return null;
  return (
    <section class="list actions" aria-label="Play">
      {actions.slice(0, shown).map((action) => {
        const { line, lines, findings } = action;
        const kind = ["breach", "query", "waived", "unchecked"].find((own) =>
          findings.some((found) => found.kind === own),
        );
        return (
          <div key={line}>
            <button
              type="button"
              class="row"
              aria-expanded={line === open}
              onClick={() => setOpen(line === open ? undefined : line)}
            >
              <small>{line}</small>
              <span class="caption">{action.is_withdrawn ? <s>{lines[0]}</s> : lines[0]}</span>
              {kind && <span class={`tag ${kind}`}>{kind}</span>}
            </button>
            {line === open && (
              <div class="stack padded">
                {lines.length > 1 && <pre>{lines.slice(1).join("\n")}</pre>}
                <Findings findings={findings} />
                {details?.(action)}
              </div>
            )}
          </div>
        );
      })}
      {shown < actions.length && (
        <Button class="row" onClick={() => setShown(shown + PAGE)}>
          Show more of the {actions.length}
        </Button>
      )}
    </section>
  );
}
