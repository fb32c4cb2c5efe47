import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useReturn } from "../device/hooks";
import { type Game, loadGame, Overtaken, saveDraft, saveGame } from "../device/store";
import { ask } from "../engine/client";
import type { Answer, Entry, Grown, Next, Outcome, Start, Step } from "../engine/messages";
import { goInstead } from "../route";
import { type Task, useTask } from "../ui/hooks";

export interface Draft {
  entry: Entry;
  step: Step;
}

export interface State {
  game: Game;
  next: Next;
  /** The action that is being entered. */
  draft?: Draft;
  /** The one that has just been logged. */
  done?: { title: string; outcome: Outcome };
}

/** Whatever changes a game is stored before it is shown. */
export interface Session extends State {
  /** Does other work, and shows any failure as a change's is shown. */
  run: Task["run"];
  /** With `isQuick`, an action that asks for nothing and has nothing against it is logged at once. */
  start(entry: Entry, isQuick?: boolean): void;
  answer(answer: Answer): void;
  /** Takes back the last answer, or with none left, gives up the entry. */
  back(): void;
  cancel(): void;
  roll(): void;
  log(): void;
  undo(): void;
  /** Stores the same game with more signatures. */
  keep(change: (game: Game) => Promise<Partial<Game>>): void;
}

export const entryOf = (start: Start): Entry => ({ start, answers: [], logged: null });

function statusOf({ players, round, is_over }: Next): string {
  const score = players.map((player) => player.score).join("–");
  return is_over ? "Finished" : round > 0 ? `Round ${round}, ${score}` : "Not begun";
}

const isSettled = ({ outcome }: Step) => outcome?.findings.every((finding) => !finding.is_pressing) ?? false;

async function load(id: string): Promise<State> {
  const { game, entry } = await loadGame(id);
  const next = await ask("Next", { game: game.saved });
  // An entry that an older version began may no longer make sense. Only what is logged counts.
  const step = entry && (await ask("Step", { game: game.saved, entry }).catch(() => undefined));
  // The browser compiles the engine as it is used, and this spares the first tap most of that.
  const [turn] = next.turns;
  if (turn && !step) ask("Step", { game: game.saved, entry: turn.entry }).catch(() => {});
  return { game, next, draft: entry && step && { entry, step } };
}

async function store({ game }: State, grown: Grown, entry?: Entry): Promise<State> {
  const changed = { ...game, saved: grown.game, status: statusOf(grown.next), head: undefined };
  const stored = await saveGame(changed, entry).catch((error) => {
    if (error instanceof Overtaken) throw error;
    throw new Error(`That isn't logged. ${error.message} Make room and try again, or export the game.`);
  });
  return { game: stored, next: grown.next };
}

async function logged(state: State, { entry, step }: Draft): Promise<State> {
  const after = await store(state, await ask("Append", { game: state.game.saved, entry }));
  const isVerdictDue = state.game.purpose === "dispute" && entry.answers.at(-1)?.kind === "Claims";
  goInstead("game", state.game.id, ...(isVerdictDue ? ["log"] : []));
  return { ...after, done: step.outcome ? { title: step.title, outcome: step.outcome } : undefined };
}

async function stepped(state: State, entry: Entry, isQuick: boolean): Promise<State> {
  const draft = { entry, step: await ask("Step", { game: state.game.saved, entry }) };
  const isClaimed = entry.answers.at(-1)?.kind === "Claims";
  const isVerdictDue = state.game.purpose === "dispute" && isClaimed;

  if (isVerdictDue || ((isQuick || isClaimed) && isSettled(draft.step))) return logged(state, draft);
  // Nothing is shown as done yet, so this needn't be waited for, and may fail.
  saveDraft(state.game, entry).catch(() => {});
  return { ...state, draft };
}

async function undone(state: State): Promise<State> {
  return store(state, await ask("Undo", { game: state.game.saved }));
}

async function cancelled(state: State): Promise<State> {
  if (state.draft?.entry.logged) {
    return confirm("Take back dice that were rolled? The log will show it.") ? undone(state) : state;
  }
  saveDraft(state.game).catch(() => {});
  return { ...state, draft: undefined };
}

async function rolled(state: State, old: Entry): Promise<State> {
  const [grown, entry] = await ask("Roll", { game: state.game.saved, entry: old });
  const after = await store(state, grown, entry);
  return { ...after, draft: { entry, step: await ask("Step", { game: after.game.saved, entry }) } };
}

export function useSession(id: string): { session?: Session; task: Task } {
  const [[state, setState], task, latest] = [useState<State>(), useTask(), useRef<State>(undefined)];
  const show = (shown: State) => {
    latest.current = shown;
    setState(shown);
  };
  const change = (work: (state: State) => Promise<State>) =>
    task.run(async () => {
      try {
        if (latest.current) show(await work(latest.current));
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
        show(await load(id));
        throw new Error(
          "That isn't logged, since another tab had gone on with the game. This is how it stands now.",
          { cause: error },
        );
      }
    });
  const onDraft = (work: (state: State, draft: Draft) => Promise<State>) =>
    change(async (now) => (now.draft ? work(now, now.draft) : now));
  useEffect(() => void task.run(async () => show(await load(id))), []);
  useReturn(() =>
    change(async (now) => ((await loadGame(id)).game.revision === now.game.revision ? now : load(id))),
  );
  const sessionOf = (shown: State): Session => ({
    ...shown,
    run: task.run,
    start: (entry, isQuick = false) => change((now) => stepped(now, entry, isQuick)),
    answer: (answer) =>
      onDraft((now, { entry }) => stepped(now, { ...entry, answers: [...entry.answers, answer] }, false)),
    back: () =>
      onDraft((now, { entry }) =>
        entry.answers.length > (entry.logged?.answers ?? 0)
          ? stepped(now, { ...entry, answers: entry.answers.slice(0, -1) }, false)
          : cancelled(now),
      ),
    cancel: () => change(cancelled),
    roll: () => onDraft((now, { entry }) => rolled(now, entry)),
    log: () => onDraft(logged),
    undo: () => change(undone),
    keep: (fields) =>
      change(async (now) => ({ ...now, game: await saveGame({ ...now.game, ...(await fields(now.game)) }) })),
  });
  return { session: useMemo(() => state && sessionOf(state), [state]), task };
}
