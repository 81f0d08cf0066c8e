// One instance of the WebAssembly module, for one request. `src/web/page.rs` is the other side.

import { PROGRAM_NAME, type Query, type Reply, type RunEvent } from "./protocol.ts";
import { zoneOf, type ZoneWanted } from "./zones.ts";

export interface Request {
  seed: number;
  files: { name: string; bytes: Uint8Array }[];
  task: { run: Pick<Query, "query" | "mode" | "count"> } | { ask: Record<string, unknown> };
}

export type Message = RunEvent | { type: "found"; found: unknown };

/** Its methods may give promises only where the engine `canWait`. */
export interface Peer {
  tell(message: Message): void;
  /** Null stops the query. */
  reply(): Reply | null | Promise<Reply | null>;
  /** Lets time pass, and says whether to interrupt the query. */
  pause(milliseconds: number): boolean | Promise<boolean>;
}

type Told =
  | Message
  | { type: "bytes"; stream: "output" | "error" }
  | { type: "panic"; text: string }
  | ({ type: "zone" } & ZoneWanted);

/** JavaScript Promise Integration, by which WebAssembly can wait for a promise. */
const promises = WebAssembly as unknown as {
  Suspending?: new (imported: CallableFunction) => WebAssembly.ImportValue;
  promising?: (exported: () => void) => () => Promise<void>;
};

export const canWait = promises.Suspending !== undefined;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function requestFor(
  program: string | Uint8Array,
  files: Request["files"],
  task: Request["task"],
): Request {
  const bytes = typeof program === "string" ? encoder.encode(program) : program;
  const seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  return { seed, files: [...files, { name: PROGRAM_NAME, bytes }], task };
}

/** Carries out a request. It throws what the `peer` throws, and an error if the engine breaks. */
export async function serve(module: WebAssembly.Module, request: Request, peer: Peer) {
  const json = (value: unknown) => encoder.encode(JSON.stringify(value));
  const unheard = [
    json({ ...request, files: request.files.map((file) => file.name) }),
    ...request.files.map((file) => file.bytes),
  ];
  // Addresses arrive as signed numbers.
  const view = (start: number, length?: number) =>
    new Uint8Array(memory.buffer, start >>> 0, length);
  const offer = (reply: Reply | null) => {
    unheard.push(json(reply));
    return unheard[0]?.length;
  };
  const waiting = (imported: CallableFunction) =>
    promises.Suspending ? new promises.Suspending(imported) : imported;

  const page = {
    tell(text: number, length: number, start: number, count: number) {
      const told = JSON.parse(decoder.decode(view(text, length))) as Told;
      const bytes = view(start, count);
      if (told.type === "panic") throw new Error(told.text);
      else if (told.type === "zone") unheard.push(json(zoneOf(told)));
      else if (told.type === "file") peer.tell({ ...told, bytes: bytes.slice() });
      else if (told.type !== "bytes") peer.tell(told);
      else peer.tell({ type: "output", stream: told.stream, text: decoder.decode(bytes) });
    },
    listen: waiting(() => {
      if (unheard[0]) return unheard[0].length;
      const reply = peer.reply();
      return reply instanceof Promise ? reply.then(offer) : offer(reply);
    }),
    take(start: number) {
      view(start).set(unheard.shift() ?? []);
    },
    pause: waiting((milliseconds: number) => peer.pause(milliseconds)),
    clock: () => performance.timeOrigin + performance.now(),
  };
  const { exports } = await WebAssembly.instantiate(module, { page });
  const memory = exports["memory"] as WebAssembly.Memory;
  const start = exports["serve"] as () => void;
  if (promises.promising) await promises.promising(start)();
  else start();
}
