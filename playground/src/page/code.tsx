import type { ComponentChildren } from "preact";

/** Messages and the manual put code between backquotes. `prose` draws the rest. */
export function withCode(
  text: string,
  prose: (part: string) => ComponentChildren = (part) => part,
): ComponentChildren {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : prose(part)));
}
