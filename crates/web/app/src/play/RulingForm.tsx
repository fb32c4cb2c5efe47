import { useState } from "preact/hooks";
import type { Ruling } from "../engine/messages";
import { Button } from "../ui/controls";
import { TextField } from "../ui/fields";
import { entryOf, type Session } from "./useSession";

export function RulingForm({ session, rulings }: { session: Session; rulings: [string, Ruling][] }) {
  const [[judge, setJudge], [why, setWhy]] = [useState(""), useState("")];
  const by = judge.trim() ? [judge] : session.next.players.map((player) => player.name);
  return (
    <>
      <TextField
        label="The judge"
        hint="Leave it empty if both players agree"
        value={judge}
        onChange={setJudge}
      />
      <TextField label="Why" value={why} onChange={setWhy} />
      <div class="pair">
        {rulings.map(([label, ruling]) => (
          <Button key={label} onClick={() => session.start(entryOf({ kind: "Ruling", ruling, by, why }))}>
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}
