import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  value: T;
  onChange(value: T): void;
  hint?: string;
}

export function TextField({
  label,
  value,
  onChange,
  hint,
  type,
}: Props<string> & { type?: "number" | "password" }) {
  return (
    <label class="field">
      {label}
      <input
        type={(type ?? "text") as "text"}
        value={value}
        placeholder={hint}
        maxLength={120}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

/** For the notation, which a phone mustn't correct. */
export function TextArea({ label, value, onChange, hint }: Props<string>) {
  return (
    <label class="field">
      {label}
      <textarea
        rows={5}
        value={value}
        placeholder={hint}
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function Select({ label, value, onChange, options }: Props<string> & { options: [string, string][] }) {
  return (
    <label class="field">
      {label}
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Tick({ label, value, onChange, hint }: Props<boolean>) {
  return (
    <label class="tick">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span class="caption">
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

/** It has no `accept`, which on iOS greys out every list builder's file. */
export function FileButton(props: {
  class?: string;
  onPick(files: File[]): unknown;
  children: ComponentChildren;
}) {
  return (
    <label class={`button ${props.class ?? ""}`}>
      {props.children}
      <input
        class="unseen"
        type="file"
        multiple
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          input.value = "";
          if (files.length > 0) props.onPick(files);
        }}
      />
    </label>
  );
}

/** The list with an item added or taken out. */
export const toggled = <T,>(all: T[], item: T) =>
  all.includes(item) ? all.filter((other) => other !== item) : [...all, item];
