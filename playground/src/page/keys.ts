import { files, runs } from "../app";
import { isBusy } from "../run/session";

const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const KEYS = [
  [`${MOD} Enter`, "Run the query. In the query box, Enter does too"],
  [`${MOD} ;`, "Find the next answer"],
  [`${MOD} Shift Enter`, "Find all the answers"],
  ["Esc", "Stop a query that is running"],
  ["↑ ↓", "Go through earlier queries"],
  ["Ctrl Space", "Complete a name"],
  ["F1", "Describe the predicate at the cursor"],
  ["F8", "Go to the next problem"],
  [`${MOD} .`, "Fix the problem on this line"],
  [`${MOD} /`, "Comment lines out, or back in"],
  [`${MOD} F`, "Find and replace"],
  [`${MOD} S`, "Save the program as a file"],
] as const;

function commandFor({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  if (key === "Enter") return shiftKey ? () => runs.all() : () => runs.start("answers");
  if (key === ";") return () => runs.next();
  if (key === "s") return () => files.save();
  return null;
}

/** The keys that work wherever the focus is. */
export function listenForKeys(): void {
  addEventListener(
    "keydown",
    (event) => {
      const command = commandFor(event);
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      command();
    },
    // Before the editors, which have their own use for some.
    { capture: true },
  );
  addEventListener("keydown", ({ key, defaultPrevented }) => {
    const phase = runs.phase.peek();
    const closesSomething = defaultPrevented || document.querySelector(":popover-open");
    if (key === "Escape" && !closesSomething && phase && isBusy(phase)) runs.stop();
  });
}
