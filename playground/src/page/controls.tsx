import type { ComponentChildren, Ref } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { editors } from "../app";
import type { Part } from "../editor/editors";

const ICONS = {
  run: "M5 3l8 5-8 5z",
  stop: "M4 4h8v8H4z",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 014 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 01-4-4l1-1",
};

interface ButtonProps {
  onClick: () => void;
  children?: ComponentChildren;
  class?: string;
  icon?: keyof typeof ICONS;
  /** For a button whose text does not say enough. */
  label?: string;
  title?: string;
  enabled?: boolean;
  ref?: Ref<HTMLButtonElement>;
}

/** It is never `disabled`, which would drop the keyboard's focus each time that Next is pressed. */
export function Button({ onClick, children, icon, label, enabled = true, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      aria-disabled={!enabled}
      onClick={enabled ? onClick : undefined}
      {...rest}
    >
      {icon && (
        <svg class={`icon icon-${icon}`} viewBox="0 0 16 16" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      )}
      {children}
    </button>
  );
}

/** A link to something in the page. The address stays as it is, since its fragment is for sharing. */
export function Link({ go, children }: { go: () => void; children: ComponentChildren }) {
  const onClick = (event: Event) => {
    event.preventDefault();
    go();
  };
  return (
    <a href="#" onClick={onClick}>
      {children}
    </a>
  );
}

/** For what may be wider than the pane. If it is, the keyboard can get to it and scroll it. */
export function Wide({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (box.current && box.current.scrollWidth > box.current.clientWidth) box.current.tabIndex = 0;
  });
  return (
    <div class="wide" ref={box}>
      {children}
    </div>
  );
}

export function Editor({ part }: { part: Part }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.append(editors.views[part].dom), [part]);
  return <div class={`editor editor-${part}`} ref={holder} />;
}

/** For a control that goes when it is used: the keyboard carries on from the heading near it. */
export function keepFocusAt(id: string): void {
  document.getElementById(id)?.focus({ preventScroll: true });
}
