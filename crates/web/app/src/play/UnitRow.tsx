import { useMemo } from "preact/hooks";
import type { Entry, Unit } from "../engine/messages";
import { Button } from "../ui/controls";

export function Facts({ unit }: { unit: Unit }) {
  const tags = (kind: string, texts: string[]) =>
    texts.map((text) => (
      <span key={text} class={`tag ${kind}`}>
        {text}
      </span>
    ));
  return (
    <span class="facts">
      <span class="meter" style={{ "--left": `${unit.percent}%` }} />
      <small>{unit.strength}</small>
      {!unit.is_gone && tags("", unit.facts)}
      {tags("unchecked", unit.owes)}
    </span>
  );
}

interface Props {
  unit: Unit;
  link: string;
  onStart(entry: Entry): void;
}

function Row({ unit, link, onStart }: Props) {
  return (
    <div class={`unit ${unit.is_gone ? "gone" : ""}`}>
      <a href={link}>
        <b>{unit.label}</b> <Facts unit={unit} />
      </a>
      <span class="offers">
        {unit.offers.map((offer) => (
          <Button
            key={offer.label}
            label={`${offer.label}: ${unit.label}`}
            onClick={() => onStart(offer.entry)}
          >
            {offer.label}
          </Button>
        ))}
      </span>
    </div>
  );
}

/** An action changes few units, and only those are drawn again. */
export const UnitRow = (props: Props) => useMemo(() => <Row {...props} />, [JSON.stringify(props.unit)]);
