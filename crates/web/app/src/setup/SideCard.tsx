import { useState } from "preact/hooks";
import type { Army, Side } from "../engine/messages";
import { Button, Caption, Fold } from "../ui/controls";
import { Select, TextField, Tick, toggled } from "../ui/fields";
import { AddArmy } from "./AddArmy";

interface Props {
  title: string;
  side: Side;
  onChange(side: Side): void;
}

function Changes({ side, army, onChange }: Omit<Props, "title"> & { army: Army }) {
  const names = [...army.units, ...army.profiles];
  const [[name, setName], [items, setItems]] = [useState(names[0]?.[0] ?? ""), useState("")];
  function amend() {
    onChange({ ...side, amendments: [...side.amendments, [name, items]] });
    setItems("");
  }
  return (
    <>
      <Fold label={`Who is fielded (${army.units.length - side.benched.length} of ${army.units.length})`}>
        <div class="list">
          {army.units.map(([unit, label]) => (
            <Tick
              key={unit}
              label={label}
              value={!side.benched.includes(unit)}
              onChange={() => onChange({ ...side, benched: toggled(side.benched, unit) })}
            />
          ))}
        </div>
      </Fold>
      <Fold label="Amend a profile">
        {side.amendments.map((amendment) => (
          <div key={amendment.join()} class="split">
            <Caption label={names.find(([own]) => own === amendment[0])?.[1] ?? ""} note={amendment[1]} />
            <Button
              class="round"
              icon="bin"
              label={`Remove ${amendment[1]}`}
              onClick={() => onChange({ ...side, amendments: toggled(side.amendments, amendment) })}
            />
          </div>
        ))}
        <Select label="Unit, model or weapon" options={names} value={name} onChange={setName} />
        <TextField
          label="The change"
          hint="T 5, add Bulky (2), remove Line"
          value={items}
          onChange={setItems}
        />
        <Button isDisabled={!items.trim()} onClick={amend}>
          Amend it
        </Button>
      </Fold>
    </>
  );
}

/** With no `armies`, it asks only for a name. */
export function SideCard(props: Props & { game: string; armies?: Army[]; onAdd(armies: Army[]): void }) {
  const { title, side, game, armies, onChange, onAdd } = props;
  const isRegistered = side.army?.owner === side.id;
  const pick = (name: string) =>
    onChange({
      ...side,
      army: armies?.find((army) => army.name === name) ?? null,
      benched: [],
      amendments: [],
    });
  const names = new Set([side.army?.name ?? "", ...(armies ?? []).map((army) => army.name)]);
  return (
    <section class="card stack" aria-label={title}>
      {side.id ? (
        <h2>{side.name}</h2>
      ) : (
        <TextField label={title} value={side.name} onChange={(name) => onChange({ ...side, name })} />
      )}
      {armies && isRegistered && <p class="faint">With the list that the event has registered.</p>}
      {armies && !isRegistered && (
        <>
          <Select
            label="Army"
            options={[...names].map((name) => [name, name || "Choose one"])}
            value={side.army?.name ?? ""}
            onChange={pick}
          />
          <AddArmy game={game} onAdd={onAdd} />
        </>
      )}
      {armies && side.army && (
        <Changes key={side.army.name} side={side} army={side.army} onChange={onChange} />
      )}
    </section>
  );
}
