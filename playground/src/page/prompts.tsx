// Where a run waits for the visitor.

import { useLayoutEffect, useRef } from "preact/hooks";
import { editors } from "../app";
import { PROGRAM_NAME } from "../engine/protocol";
import type { Session } from "../run/session";
import { Button, keepFocusAt } from "./controls";
import { Excerpt } from "./ReportView";

const ACTIONS = [
  ["creep", "Step", "Go to the next step"],
  ["skip", "Skip", "Go to where this goal exits or fails"],
  ["retry", "Retry", "Go back to the start of this goal"],
  ["nodebug", "Continue", "Go on without tracing"],
] as const;

/** A ref for the control that has the focus while a prompt is there. */
function usePromptFocus<Control extends HTMLElement>() {
  const ref = useRef<Control>(null);
  useLayoutEffect(() => {
    const prompt = ref.current?.closest(".prompt");
    // Someone who has gone back to editing meanwhile is left to it.
    if (!editors.isBeingTypedIn) ref.current?.focus();
    return () => {
      if (prompt?.contains(document.activeElement)) keepFocusAt("results-heading");
    };
  }, []);
  return ref;
}

export function InputPrompt({ session }: { session: Session }) {
  const input = usePromptFocus<HTMLInputElement>();
  const send = (line: string | null) => session.reply({ type: "input", line });
  const onSubmit = (event: Event) => {
    event.preventDefault();
    send(input.current?.value ?? "");
  };
  return (
    <form class="prompt" onSubmit={onSubmit}>
      <input
        ref={input}
        aria-label="Input"
        placeholder="For read/1, end with a full stop"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
      <button class="primary">Send</button>
      <Button onClick={() => send(null)}>End of file</Button>
    </form>
  );
}

export function TracerPrompt({ session }: { session: Session }) {
  const { phase, step } = session.state.value;
  // It stays between one step and the next, and so keeps the focus.
  const isTracing = useRef(false);
  if (phase !== "working") isTracing.current = phase === "step";
  if (!isTracing.current) return null;
  const place = step?.place?.file === PROGRAM_NAME ? step.place : null;
  const line = place && session.query.program.split("\n")[place.start.line];
  return (
    <div class="prompt" role="group" aria-label="Tracer">
      {place && line && <Excerpt line={line} place={place} />}
      <TracerButtons session={session} enabled={phase === "step"} />
    </div>
  );
}

function TracerButtons({ session, enabled }: { session: Session; enabled: boolean }) {
  const first = usePromptFocus<HTMLButtonElement>();
  return ACTIONS.map(([action, name, title]) => (
    <Button
      {...(action === "creep" && { ref: first, class: "primary" })}
      title={title}
      enabled={enabled}
      onClick={() => session.reply({ type: "step", action })}
    >
      {name}
    </Button>
  ));
}
