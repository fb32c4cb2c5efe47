import { useState } from "preact/hooks";
import { backUp, restore } from "../device/backup";
import { download, fileName, read, share } from "../device/files";
import { ownKey } from "../device/key";
import { saveSetting, setting } from "../device/store";
import { ask } from "../engine/client";
import type { Key } from "../engine/messages";
import { href } from "../route";
import { Button, Fold } from "../ui/controls";
import { FileButton, TextField } from "../ui/fields";
import { useLoaded, useTask } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { QrCode } from "../ui/Qr";
import { Screen } from "../ui/Screen";

export async function backUpKey(key: Key) {
  download("provost-private-key.txt", key.private);
  await saveSetting("isKeyBackedUp", true);
}

function PublicKey({ own }: { own: Key }) {
  const [name, setName] = useState("");
  const line = `${fileName(name || "player")} ${own.public}\n`;
  return (
    <>
      <p>An organiser registers this, to know your signature. It is safe to show to anyone.</p>
      <TextField label="Your name in the event" value={name} onChange={setName} />
      <QrCode text={line} label="Your public key, as a QR code" />
      <pre>{line}</pre>
      <p class="faint">{own.fingerprint}</p>
      <Button onClick={() => share(`${fileName(name || "player")}.pub`, line)}>Send it</Button>
    </>
  );
}

export function KeyScreen() {
  const [[news, setNews], [passphrase, setPassphrase], task] = [useState(""), useState(""), useTask()];
  const { value: key, problem } = useLoaded(() => setting("key"), [news]);
  const run = (work: () => Promise<string>) => task.run(async () => setNews(await work()));
  async function replaceKey([file]: File[]) {
    if (!file) return "";
    const other = await ask("ReadKey", { file: (await read(file)).bytes, passphrase: passphrase || null });
    if (key && key.public !== other.public && !confirm("Replace this device's key? Back it up first."))
      return "";
    await saveSetting("key", other);
    await saveSetting("isKeyBackedUp", true);
    return `You now sign with ${other.fingerprint}.`;
  }
  const notices =
    (task.problem ?? problem) ? (
      <Problem problem={task.problem ?? problem} />
    ) : (
      news && <p role="status">{news}</p>
    );
  return (
    <Screen title="Your key and backups" back={href()} footer={notices}>
      <section class="card stack">
        <h2>Your key</h2>
        {key ? (
          <>
            <PublicKey own={key} />
            <Button onClick={() => task.run(() => backUpKey(key))}>Back up the private key</Button>
          </>
        ) : (
          <>
            <p>
              It is made on this device. On an iPhone, add Provost to the home screen first: that has its own
              storage.
            </p>
            <Button class="main" onClick={() => run(() => ownKey().then(() => "Your key is made."))}>
              Make my key
            </Button>
          </>
        )}
        <Fold label="Use a key that you already have">
          <TextField
            label="Its passphrase, if it has one"
            type="password"
            value={passphrase}
            onChange={setPassphrase}
          />
          <FileButton onPick={(files) => run(() => replaceKey(files))}>Choose the private key</FileButton>
        </Fold>
      </section>
      <section class="card stack">
        <h2>Everything</h2>
        <p>One file with your games, armies, events and private key. Keep it to yourself.</p>
        <div class="pair">
          <Button onClick={() => task.run(async () => download("provost-backup.json", await backUp()))}>
            Export all
          </Button>
          <FileButton onPick={([file]) => file && run(async () => restore(await file.text()))}>
            Restore
          </FileButton>
        </div>
      </section>
    </Screen>
  );
}
