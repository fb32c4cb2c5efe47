import { useEffect, useRef, useState } from "preact/hooks";

export interface Task {
  isBusy: boolean;
  problem: unknown;
  /** Does nothing while other work is under way, so that a double tap counts once. */
  run(work: () => Promise<unknown>): Promise<void>;
  dismiss(): void;
}

export function useTask(): Task {
  const isRunning = useRef(false);
  const [state, setState] = useState<{ isBusy: boolean; problem?: unknown }>({ isBusy: false });
  async function run(work: () => Promise<unknown>) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    let problem: unknown;
    try {
      await work();
    } catch (error) {
      problem = error;
    }
    isRunning.current = false;
    setState({ isBusy: false, problem });
  }
  return { isBusy: state.isBusy, problem: state.problem, run, dismiss: () => setState({ isBusy: false }) };
}

export interface Loaded<T> {
  value?: T;
  problem?: unknown;
}

/** The result of `load`, which runs again when `inputs` change. The old one stays until then. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setLoaded({ value }),
      (problem) => isWanted && setLoaded({ problem }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return loaded;
}

/** Whether something has been so for a moment. */
export function useLasting(isSo: boolean): boolean {
  const [hasLasted, setLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasted(isSo), isSo ? 300 : 0);
    return () => clearTimeout(timer);
  }, [isSo]);
  return isSo && hasLasted;
}
