import { useRef, useState } from "preact/hooks";
import { desk } from "../app";
import { counted } from "../words";
import type { Draft } from "../work/shelf";
import { titleOf } from "../work/work";
import { Button, Link } from "./controls";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function MyWork() {
  const popover = useRef<HTMLElement>(null);
  const [drafts, setDrafts] = useState<Draft[] | null>(null);
  const close = (action: () => void) => () => {
    popover.current?.hidePopover();
    action();
  };
  return (
    <>
      <button type="button" popovertarget="my-work">
        My work
      </button>
      <section
        id="my-work"
        popover="auto"
        aria-labelledby="my-work-heading"
        ref={popover}
        onBeforeToggle={({ newState }) => setDrafts(newState === "open" ? desk.shelf.list() : null)}
      >
        <h2 id="my-work-heading">Kept in this browser</h2>
        {drafts?.length === 0 && <p>Nothing yet. Whatever you edit is kept here as you type.</p>}
        <ul>
          {drafts?.map((draft) => (
            <li key={draft.id} aria-current={draft.id === desk.draftId}>
              <Link go={close(() => desk.openDraft(draft))}>
                <strong>{draft.damage === "text" ? "Unreadable work" : titleOf(draft.work)}</strong>
                <small>{detailsOf(draft)}</small>
              </Link>
              <Button
                class="quiet"
                icon="close"
                label={`Delete ${titleOf(draft.work)}`}
                title="Delete"
                onClick={close(() => desk.discard(draft))}
              />
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}

function detailsOf({ edited, work, damage }: Draft): string {
  if (damage === "text") return "Open it to see the text that was stored.";
  const lines = counted(work.program.trimEnd().split("\n").length, "line");
  return [DATES.format(edited), lines, work.query].filter(Boolean).join(" · ");
}
