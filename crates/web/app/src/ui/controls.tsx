import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

interface ButtonProps {
  onClick?(): unknown;
  /** `main` is the way on; `row` fills a line of a list. */
  class?: string;
  icon?: IconName;
  /** For a screen reader, where the content doesn't say enough. */
  label?: string;
  isPressed?: boolean;
  isDisabled?: boolean;
  children?: ComponentChildren;
}

export function Button({ onClick, icon, label, isPressed, isDisabled, children, class: kind }: ButtonProps) {
  return (
    <button
      type="button"
      class={kind}
      onClick={onClick}
      aria-label={label}
      aria-pressed={isPressed}
      disabled={isDisabled}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** What a row of a list shows. */
export function Caption({ label, note }: { label: string; note?: string | null }) {
  return (
    <span class="caption">
      <b>{label}</b> {note && <small>{note}</small>}
    </span>
  );
}

export function Fold({
  label,
  isOpen,
  children,
}: {
  label: string;
  isOpen?: boolean;
  children: ComponentChildren;
}) {
  return (
    <details open={isOpen}>
      <summary>{label}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** Those that are open, and the others folded away. Any can be chosen. */
export function OpenFirst<T extends { barred: string | null }>(props: {
  items: T[];
  show(item: T): ComponentChildren;
}) {
  const [open, barred] = [
    props.items.filter((item) => !item.barred),
    props.items.filter((item) => item.barred),
  ];
  return (
    <>
      {open.length > 0 && <div class="list">{open.map(props.show)}</div>}
      {barred.length > 0 && (
        <Fold label={`Not open now (${barred.length})`} isOpen={open.length === 0}>
          <div class="list barred">{barred.map(props.show)}</div>
        </Fold>
      )}
    </>
  );
}

export function Stepper(props: {
  label: string;
  value: number;
  least?: number;
  onChange(value: number): void;
}) {
  const { label, value, least = 0, onChange } = props;
  return (
    <span class="stepper">
      <Button label={`Fewer: ${label}`} isDisabled={value <= least} onClick={() => onChange(value - 1)}>
        −
      </Button>
      <output aria-label={label}>{value}</output>
      <Button label={`More: ${label}`} onClick={() => onChange(value + 1)}>
        +
      </Button>
    </span>
  );
}

export function Segments<T>(props: {
  label: string;
  options: [T, string][];
  value: T;
  onChange(value: T): void;
}) {
  return (
    <fieldset class="segments" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <Button key={label} isPressed={value === props.value} onClick={() => props.onChange(value)}>
          {label}
        </Button>
      ))}
    </fieldset>
  );
}

export const upTo = (least: number, most: number) =>
  Array.from({ length: Math.max(0, most - least + 1) }, (_, index) => least + index);

export function Numbers(props: {
  label: string;
  numbers: number[];
  passes?(number: number): boolean;
  onPick(number: number): unknown;
}) {
  return (
    <fieldset class="grid" aria-label={props.label}>
      {props.numbers.map((number) => (
        <Button
          key={number}
          class={props.passes?.(number) ? "passes" : undefined}
          onClick={() => props.onPick(number)}
        >
          {number}
        </Button>
      ))}
    </fieldset>
  );
}
