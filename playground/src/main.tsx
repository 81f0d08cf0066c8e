import { render } from "preact";
import { address, desk, files } from "./app";
import { listenForKeys } from "./page/keys";
import { Page } from "./page/Page";

desk.resume();
await address.follow();
render(<Page />, document.body);
listenForKeys();

addEventListener("storage", () => desk.guard());
// A tab that was frozen in the background has missed those events.
document.addEventListener("visibilitychange", () => desk.guard());
addEventListener("beforeunload", (event) => {
  if (desk.shelf.holdsUnstored) event.preventDefault();
});

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener(
  "drop",
  (event) => {
    const dropped = Array.from(event.dataTransfer?.files ?? []);
    if (dropped.length === 0) return;
    // An editor would insert the file's text, and the browser would leave the page for it.
    event.preventDefault();
    event.stopPropagation();
    void files.open(dropped);
  },
  { capture: true },
);
