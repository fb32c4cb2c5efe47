import type { Failure, Reply, Request } from "./messages";

type Kind = Request["kind"];
type Fields<K extends Kind> = Omit<Extract<Request, { kind: K }>, "kind">;
type Value<K extends Kind> = Extract<Reply, { kind: K }>["value"];
type Waiter = { resolve(reply: string): void; reject(error: Error): void };

/** The engine's answer when it can't read something. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.faults.map((fault) => fault.message).join("; "));
  }
}

let worker: Worker | undefined;
/** The worker answers in order. */
const waiting: Waiter[] = [];

function start(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }) => waiting.shift()?.resolve(data);
  started.onerror = () => stop("The engine stopped. Nothing that was logged is lost: try again.");
  return started;
}

/** Gives up on whatever the engine is doing. It keeps nothing that a request doesn't bring. */
export function stop(why: string) {
  worker?.terminate();
  worker = undefined;
  for (const waiter of waiting.splice(0)) waiter.reject(new Error(why));
}

export async function ask<K extends Kind>(kind: K, fields: Fields<K>): Promise<Value<K>> {
  const reply = await new Promise<string>((resolve, reject) => {
    worker ??= start();
    waiting.push({ resolve, reject });
    worker.postMessage(JSON.stringify({ kind, ...fields }));
  });
  const result: { Ok: { value: Value<K> } } | { Err: Failure } = JSON.parse(reply);
  if ("Err" in result) throw new Refusal(result.Err);
  return result.Ok.value;
}
