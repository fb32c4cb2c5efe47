import { useState } from "preact/hooks";
import { ownKey } from "../device/key";
import { setting } from "../device/store";
import { ask } from "../engine/client";
import type { Bytes, Signer, Verdict } from "../engine/messages";
import { backUpKey } from "../home/KeyScreen";
import type { Session } from "../play/useSession";
import { href } from "../route";
import { Button, Fold } from "../ui/controls";
import { TextArea, TextField } from "../ui/fields";
import { useLoaded } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { QrCode, Scanner } from "../ui/Qr";
import { Screen } from "../ui/Screen";
import { Export } from "./Export";
import { VerdictView } from "./VerdictView";

export function Result({ players }: { players: Signer[] }) {
  if (players.every((player) => player.score === null)) return null;
  return (
    <section class="pair result" aria-label="Result">
      {players.map((player) => (
        <p key={player.name} class="card">
          <span>{player.label}</span> <b>{player.score}</b>{" "}
          <span class={`tag ${player.has_signed ? "legal" : ""}`}>
            {player.has_signed ? "signed" : "not signed"}
          </span>
        </p>
      ))}
    </section>
  );
}

function Signing({ session, verdict }: { session: Session; verdict: Verdict }) {
  const [[isScanning, setScanning], [code, setCode], [judge, setJudge]] = [
    useState(false),
    useState(""),
    useState(""),
  ];
  const { value: [key, isBackedUp] = [] } = useLoaded(
    () => Promise.all([setting("key"), setting("isKeyBackedUp")]),
    [verdict],
  );
  const own = verdict.signatures.find((signature) => signature.fingerprint === key?.fingerprint);
  const unsigned = verdict.players.filter((player) => !player.has_signed);
  const keep = (signed: (file: Bytes) => Promise<Bytes>) =>
    session.keep(async ({ saved }) => ({
      saved: { ...saved, bytes: await signed(saved.bytes) },
      head: verdict.head ?? undefined,
    }));
  const sign = (name: string) => keep(async (file) => ask("Sign", { file, key: await ownKey(), name }));
  function countersign(text: string) {
    setScanning(false);
    keep((file) => ask("Countersign", { file, codes: [text] }));
  }
  return (
    <>
      {!own &&
        unsigned.map((player) => (
          <Button key={player.name} class="main" icon="pen" onClick={() => sign(player.name)}>
            Sign as {player.label}
          </Button>
        ))}
      <p>
        {unsigned.length === 0
          ? "Both of you have signed. Hand in the game, or keep a copy of it."
          : "Send the game to the other phone, to be opened in Provost and signed there. Then scan the code that it shows."}
      </p>
      <Export game={session.game} />
      {unsigned.length > 0 && (
        <Button isPressed={isScanning} onClick={() => setScanning(!isScanning)}>
          Scan their signature
        </Button>
      )}
      {isScanning && <Scanner onRead={countersign} />}
      {own && (
        <Fold label="Your signature, for them to scan" isOpen>
          <QrCode text={own.code} label="Your signature, as a QR code" />
          <Fold label="As text">
            <pre class="code">{own.code}</pre>
          </Fold>
        </Fold>
      )}
      {key && !isBackedUp && (
        <Button onClick={() => session.run(() => backUpKey(key))}>Back up your new key</Button>
      )}
      <Fold label="Paste a signature">
        <TextArea label="Its code" value={code} onChange={setCode} />
        <Button onClick={() => countersign(code)}>Add it</Button>
      </Fold>
      <Fold label="Sign as a judge">
        <TextField label="Your name, as it is in your rulings" value={judge} onChange={setJudge} />
        <Button isDisabled={!judge.trim()} onClick={() => sign(judge)}>
          Sign
        </Button>
      </Fold>
    </>
  );
}

/** A game that has a result. It is judged afresh from its bytes, as anyone else will judge it. */
export function Agree({ session }: { session: Session }) {
  const { game } = session;
  const file = { name: "game.replay", bytes: game.saved.bytes };
  const { value: verdict, problem } = useLoaded(() => ask("Verify", { file, beside: [] }), [file.bytes]);
  return (
    <Screen title="Agree the result" back={href()}>
      {!verdict && (problem ? <Problem problem={problem} /> : <Waiting label="Checking the whole game" />)}
      {verdict && (
        <>
          <Result players={verdict.players} />
          {verdict.signatures.map(
            ({ name, doubt }) =>
              doubt && <Problem key={doubt} problem={`${name}'s signature doesn't count: ${doubt}.`} />,
          )}
          {verdict.faults.length > 0 && <VerdictView verdict={verdict} />}
          <Signing session={session} verdict={verdict} />
          {verdict.faults.length === 0 && verdict.checked[1] > 0 && <VerdictView verdict={verdict} />}
          <div class="pair">
            <a class="button" href={href("game", game.id, "log")}>
              The log
            </a>
            {verdict.signatures.length === 0 && (
              <Button icon="undo" onClick={session.undo}>
                Undo the result
              </Button>
            )}
          </div>
        </>
      )}
    </Screen>
  );
}
