import { ask } from "../engine/client";
import type { Action } from "../engine/messages";
import { href } from "../route";
import { Button, Fold } from "../ui/controls";
import { Working } from "../ui/Findings";
import { useLoaded } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Actions } from "../verdict/Actions";
import { Export } from "../verdict/Export";
import { VerdictView } from "../verdict/VerdictView";
import { RulingForm } from "./RulingForm";
import type { Session } from "./useSession";

function WorkingOf({ session: { game }, line }: { session: Session; line: number }) {
  const { value } = useLoaded(() => ask("Working", { game: game.saved, line }), [game.saved, line]);
  return <Working steps={value ?? []} isOpen />;
}

function Details({ session, action: { line, is_withdrawn } }: { session: Session; action: Action }) {
  if (is_withdrawn) return null;
  return (
    <>
      <WorkingOf session={session} line={line} />
      <Fold label="Rule on it">
        <RulingForm
          session={session}
          rulings={[
            ["Let it stand", { kind: "Stand", line }],
            ["Rewind to before it", { kind: "Rewind", line }],
          ]}
        />
      </Fold>
    </>
  );
}

export function LogPanel({ session }: { session: Session }) {
  const { game, next } = session;
  const { value: verdict, problem } = useLoaded(() => ask("Log", { game: game.saved }), [game.saved]);
  const isDispute = game.purpose === "dispute";
  const footer = isDispute && next.last && (
    <Button icon="undo" onClick={session.undo}>
      Take back the last action
    </Button>
  );
  return (
    <Screen title={isDispute ? "The verdict" : "The log"} back={href("game", game.id)} footer={footer}>
      {!verdict && (problem ? <Problem problem={problem} /> : <Waiting label="Reading" />)}
      {verdict && (
        <>
          <VerdictView verdict={verdict} />
          {isDispute && next.last && verdict.faults.length === 0 && (
            <WorkingOf session={session} line={next.last.line} />
          )}
          <Actions
            actions={verdict.actions.toReversed()}
            details={(action) => <Details session={session} action={action} />}
          />
          {isDispute && <Export game={game} />}
        </>
      )}
    </Screen>
  );
}
