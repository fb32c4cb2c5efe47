import { useState } from "preact/hooks";
import type { Armoury, Group, Weapon } from "../engine/messages";
import { Button, Caption, OpenFirst, Stepper } from "../ui/controls";

interface Props {
  armoury: Armoury;
  onDone(groups: Group[]): void;
}

const counted = ({ label, count }: Weapon) => (count > 1 ? `${label} ×${count}` : label);

/** For an attack in which only some of the models take part. */
function ByNumber({ armoury: { weapons, mixes }, onDone }: Props) {
  const named = weapons.filter((weapon) => weapon.name);
  const [counts, setCounts] = useState(named.map((weapon, at) => (at === 0 ? weapon.count : 0)));
  const set = (at: number, count: number) =>
    setCounts((mixes ? counts : counts.map(() => 0)).with(at, count));
  const groups = named
    .map(({ name }, at) => ({ name, count: counts[at] ?? 0 }))
    .filter((group) => group.count > 0);
  return (
    <>
      <div class="list">
        {named.map((weapon, at) => (
          <div key={weapon.name} class="split padded">
            <Caption label={weapon.label} note={weapon.barred} />
            <Stepper label={weapon.label} value={counts[at] ?? 0} onChange={(count) => set(at, count)} />
          </div>
        ))}
      </div>
      <Button class="main" isDisabled={groups.length === 0} onClick={() => onDone(groups)}>
        These weapons
      </Button>
    </>
  );
}

export function Weapons({ armoury, onDone }: Props) {
  const [isByNumber, setByNumber] = useState(false);
  if (isByNumber) return <ByNumber armoury={armoury} onDone={onDone} />;
  const pick = (names: string[]) => onDone(names.map((name) => ({ name, count: null })));
  function together(names: string[]) {
    const weapons = names.flatMap((name) => armoury.weapons.filter((weapon) => weapon.name === name));
    return (
      <Button key={names.join()} class="row onward" onClick={() => pick(names)}>
        <Caption label={weapons.map(counted).join(" + ")} note="Together" />
      </Button>
    );
  }
  const row = (weapon: Weapon) => (
    <Button key={weapon.name} class="row" onClick={() => pick([weapon.name])}>
      <Caption label={counted(weapon)} note={weapon.barred ?? weapon.profile} />
    </Button>
  );
  return (
    <>
      {armoury.together.map(together)}
      <OpenFirst items={armoury.weapons} show={row} />
      <Button class="quiet" onClick={() => setByNumber(true)}>
        Say how many of each
      </Button>
    </>
  );
}
