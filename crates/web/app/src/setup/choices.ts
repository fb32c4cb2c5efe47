import type { Army, SetUp, Side, System } from "../engine/messages";

export const newSide = (name: string, army: Army | null): Side => ({
  name,
  id: null,
  army,
  benched: [],
  amendments: [],
  nonce: "",
});

/** The example armies, under the newest rules. */
export const blank = (system: System): SetUp => ({
  rules: { kind: "Named", ruleset: system.rulesets.at(-1)?.[0] ?? "", house: [] },
  sides: ["Red", "Blue"].map((name, at) => newSide(name, system.armies[at] ?? null)),
  meta: system.points ? [["points", String(system.points)]] : [],
  is_complete: false,
  seed: null,
});

export const metaOf = ({ meta }: SetUp, key: string) => meta.find(([own]) => own === key)?.[1] ?? "";

export function withMeta(setUp: SetUp, key: string, value: string): SetUp {
  const others = setUp.meta.filter(([own]) => own !== key);
  return { ...setUp, meta: value ? [...others, [key, value]] : others };
}
