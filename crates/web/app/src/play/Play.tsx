import { useMemo } from "preact/hooks";
import { useWakeLock } from "../device/hooks";
import { EntryPanel } from "../entry/EntryPanel";
import { href } from "../route";
import { Button } from "../ui/controls";
import { useLasting } from "../ui/hooks";
import { Problem, Waiting } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { Agree } from "../verdict/Agree";
import { LogPanel } from "./LogPanel";
import { MorePanel } from "./MorePanel";
import { ResultPanel } from "./ResultPanel";
import { Table } from "./Table";
import { UnitPanel } from "./UnitPanel";
import { type Session, useSession } from "./useSession";

/** What lies over the table, or on a wide screen beside it. */
function panel(session: Session, [name, subject = ""]: string[]) {
  if (session.draft) return <EntryPanel session={session} draft={session.draft} />;
  if (name === "unit") return <UnitPanel key={subject} session={session} name={subject} />;
  if (name === "log") return <LogPanel session={session} />;
  if (name === "more") return <MorePanel session={session} />;
  if (name === "result") return <ResultPanel session={session} />;
  return undefined;
}

function base(session: Session, isCovered: boolean) {
  if (session.next.is_over) return <Agree session={session} />;
  if (session.game.purpose === "slip") return <ResultPanel session={session} />;
  return <Table session={session} isCovered={isCovered} />;
}

function Screens({ session, route }: { session: Session; route: string[] }) {
  const over = panel(session, route);
  return (
    <>
      <div class="base" inert={Boolean(over)}>
        {base(session, Boolean(over))}
      </div>
      {over && <div class="panel">{over}</div>}
    </>
  );
}

export function Play({ id, route }: { id: string; route: string[] }) {
  const { session, task } = useSession(id);
  // While the engine works, nothing is drawn that could hold up its answer.
  const screens = useMemo(() => session && <Screens session={session} route={route} />, [session, route]);
  const isSlow = useLasting(task.isBusy);
  useWakeLock();
  if (!session) {
    return (
      <Screen title="Provost" back={href()}>
        {task.problem ? (
          <Problem problem={task.problem} />
        ) : (
          <Waiting label="Going through the game so far" />
        )}
      </Screen>
    );
  }
  return (
    <div class="play" aria-busy={task.isBusy}>
      {screens}
      {isSlow && (
        <div class="floating">
          <Waiting label="Working it out" />
        </div>
      )}
      {Boolean(task.problem) && (
        <div class="floating">
          <Problem problem={task.problem} />
          <Button onClick={task.dismiss}>OK</Button>
        </div>
      )}
    </div>
  );
}
