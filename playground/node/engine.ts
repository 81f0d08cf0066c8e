// The playground's engine under Node, with no page.

import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { requestFor, serve, type Message, type Request } from "../src/engine/instance.ts";
import type { Reply } from "../src/engine/protocol.ts";

const module = new WebAssembly.Module(
  readFileSync(new URL("../engine/minipl.wasm", import.meta.url)),
);

export interface Job {
  program: string | Uint8Array;
  files?: Request["files"];
  task: Request["task"];
  /** When they run out, the query is stopped. */
  replies?: Iterable<Reply>;
  /** Is asked many times a second whether to interrupt the query. */
  interrupts?: () => boolean;
}

export async function work(job: Job, tell: (message: Message) => void) {
  const replies = (job.replies ?? [])[Symbol.iterator]();
  await serve(module, requestFor(job.program, job.files ?? [], job.task), {
    tell,
    reply() {
      const next = replies.next();
      return next.done ? null : next.value;
    },
    pause(milliseconds) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
      return job.interrupts?.() ?? false;
    },
  });
}

/** The files under `folder`, named as they are from `root`. */
export function filesUnder(folder: string, root: string): Request["files"] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ name: relative(root, path), bytes: readFileSync(path) }));
}
