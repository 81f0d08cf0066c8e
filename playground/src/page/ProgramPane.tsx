import { useRef } from "preact/hooks";
import { desk, editors, files } from "../app";
import { counted } from "../words";
import { download } from "../work/files";
import { BLANK } from "../work/work";
import { Button, Editor, keepFocusAt, Link } from "./controls";
import { ReportLine } from "./ReportView";

const MOST_PROBLEMS = 100;

export function ProgramPane() {
  const startAfresh = () => {
    desk.openAndKeep(BLANK);
    editors.views.program.focus();
  };
  return (
    <section class="pane program">
      <header>
        <h2 id="program-heading" tabIndex={-1}>
          Program
        </h2>
        <Button class="quiet" title="Start from an empty page" onClick={startAfresh}>
          New
        </Button>
        <Picker name="Open" title="Open a Prolog file" pick={(chosen) => files.open(chosen)} />
        <Button class="quiet" title="Save as a file" onClick={() => files.save()}>
          Save
        </Button>
        <Picker
          name="Add file"
          title="Add a CSV, JSON or other file to read"
          pick={(chosen) => files.add(chosen)}
        />
      </header>
      <Editor part="program" />
      <Problems />
      <DataFiles />
    </section>
  );
}

interface PickerProps {
  name: string;
  title: string;
  pick: (chosen: File[]) => Promise<void>;
}

function Picker({ name, title, pick }: PickerProps) {
  const input = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    void pick(Array.from(currentTarget.files ?? []));
    // The same file can then be chosen again.
    currentTarget.value = "";
  };
  return (
    <>
      <Button class="quiet" title={title} onClick={() => input.current?.click()}>
        {name}
      </Button>
      <input type="file" aria-label={name} multiple hidden ref={input} onChange={onChange} />
    </>
  );
}

function Problems() {
  const { text = "", reports = [] } = editors.findings.value ?? {};
  const errorsFirst = reports.toSorted((one, other) => one.severity.localeCompare(other.severity));
  const unlisted = reports.length - MOST_PROBLEMS;
  return (
    <>
      <p class="unseen" aria-live="polite">
        {reports.length > 0 && counted(reports.length, "problem")}
      </p>
      {reports.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {errorsFirst.slice(0, MOST_PROBLEMS).map((report) => (
            <ReportLine report={report} about={{ program: text }} />
          ))}
          {unlisted > 0 && <li>and {counted(unlisted, "other")}</li>}
        </ul>
      )}
    </>
  );
}

function DataFiles() {
  if (desk.files.value.length === 0) return null;
  return (
    <ul class="data-files" aria-label="Added files">
      {desk.files.value.map((file) => (
        <li key={file.name}>
          <Link go={() => download(file.name, file.bytes)}>{file.name}</Link>
          <Button
            class="quiet"
            icon="close"
            label={`Remove ${file.name}`}
            title="Remove"
            onClick={() => {
              keepFocusAt("program-heading");
              files.remove(file);
            }}
          />
        </li>
      ))}
    </ul>
  );
}
