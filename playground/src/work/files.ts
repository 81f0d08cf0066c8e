import type { Analyser } from "../engine/analyser";
import { PROGRAM_NAME } from "../engine/protocol";
import type { Notices } from "../notices";
import type { Desk } from "./desk";
import { type DataFile, queriesIn } from "./work";

const MOST_PROGRAM_MB = 5;
const MOST_DATA_MB = 50;
const DATA_NAME = /\.(csv|tsv|json)$/i;

/** Files on their way between the visitor's computer and the open work. */
export class Files {
  constructor(
    private readonly desk: Desk,
    private readonly notices: Notices,
    private readonly analyser: Analyser,
  ) {}

  /** Opens a program. What is plainly data is added to it instead. */
  async open(chosen: File[]): Promise<void> {
    const program = chosen.find(({ name }) => !DATA_NAME.test(name));
    if (program) await this.openProgram(program);
    await this.add(chosen.filter((file) => file !== program));
  }

  async add(chosen: File[]): Promise<void> {
    for (const file of chosen) {
      const { name } = file;
      if (name === PROGRAM_NAME) {
        this.notices.trouble(`${name} is the name of the editor’s own text. Rename the file.`);
        continue;
      }
      const bytes = await this.read(file, MOST_DATA_MB);
      if (!bytes) continue;
      const old = this.desk.files.peek().find((other) => other.name === name);
      this.put(name, { name, bytes });
      if (old) this.offerBack(old, `${name} has replaced the file of that name.`);
      else this.notices.news(`The program can now read '${name}'.`);
    }
  }

  remove(file: DataFile): void {
    this.put(file.name, null);
    this.offerBack(file, `${file.name} is removed.`);
  }

  save(): void {
    const { program, fileName = PROGRAM_NAME } = this.desk.work.peek();
    download(fileName, program);
  }

  private async openProgram(file: File): Promise<void> {
    const bytes = await this.read(file, MOST_PROGRAM_MB);
    if (!bytes) return;
    const program = await this.analyser.decode(bytes).catch(() => undefined);
    if (program === undefined) {
      this.notices.trouble(`${file.name} could not be opened, as the engine is not running.`);
    } else if (program.includes("\0")) {
      this.notices.trouble(`${file.name} is not a text file, so it was not opened.`);
    } else {
      // Data may have been added for it, and a file may be opened again after an edit elsewhere.
      const { files, fileName, query: asked } = this.desk.work.peek();
      const query = fileName === file.name ? asked : (queriesIn(program)[0] ?? "");
      this.desk.openAndKeep({ program, query, files, fileName: file.name });
    }
  }

  private async read(file: File, megabytes: number): Promise<Uint8Array | null> {
    if (file.size > megabytes * 1e6) {
      this.notices.trouble(`${file.name} is too large: the limit is ${megabytes} MB.`);
      return null;
    }
    try {
      return new Uint8Array(await file.arrayBuffer());
    } catch {
      this.notices.trouble(`${file.name} could not be read.`);
      return null;
    }
  }

  private put(name: string, file: DataFile | null): void {
    const others = this.desk.files.peek().filter((other) => other.name !== name);
    this.desk.edit({ files: file ? [...others, file] : others });
  }

  private offerBack(file: DataFile, news: string): void {
    this.notices.news(news, { label: "Undo", perform: () => this.put(file.name, file) });
  }
}

export function download(name: string, contents: string | Uint8Array): void {
  // With this type, no browser takes what a program wrote for a page of this site.
  const blob = new Blob([contents.slice()], { type: "application/octet-stream" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name.slice(name.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
