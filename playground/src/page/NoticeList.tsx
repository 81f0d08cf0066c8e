import { useLayoutEffect, useRef } from "preact/hooks";
import { notices } from "../app";
import type { Notice } from "../notices";
import { Button, keepFocusAt } from "./controls";

export function NoticeList() {
  return (
    <aside aria-label="Notices" aria-live="polite">
      {notices.shown.value.map((notice) => (
        <NoticeView key={notice.text} notice={notice} />
      ))}
    </aside>
  );
}

function NoticeView({ notice: { topic, tone, text, action, link } }: { notice: Notice }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const dismiss = () => {
    keepFocusAt("program-heading");
    notices.dismiss(topic);
  };
  const act = () => {
    dismiss();
    action?.perform();
  };
  return (
    <div class={`notice ${tone}`} ref={box} role={tone === "trouble" ? "alert" : undefined}>
      <div>
        <p>{text}</p>
        {link && (
          <input
            readOnly
            aria-label="Link"
            value={link}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
        )}
        {action && <Button onClick={act}>{action.label}</Button>}
      </div>
      <Button class="quiet" icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
