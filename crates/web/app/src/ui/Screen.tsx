import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  title: string;
  /** Where the arrow leads. */
  back?: string;
  /** In the band, beside the title and under it. */
  beside?: ComponentChildren;
  under?: ComponentChildren;
  /** Stays at the bottom, under the thumb. */
  footer?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Screen({ title, back, beside, under, footer, children, class: kind = "" }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  // A screen reader then starts from the new screen's title.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class={`screen ${kind}`}>
      <header>
        <div class="band">
          {back && (
            <a class="round" href={back} aria-label="Back">
              <Icon name="back" />
            </a>
          )}
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {beside}
        </div>
        {under}
      </header>
      <main>{children}</main>
      {footer && <footer>{footer}</footer>}
    </div>
  );
}
