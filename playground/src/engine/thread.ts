// The page's handle on a worker, and the one download of the engine that all workers share.

import engineUrl from "../../engine/minipl.wasm?url";
import type { Request } from "./instance.ts";
import type { Letter, Post } from "./worker.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not by `compileStreaming`, which needs the host to know WebAssembly's media type. */
async function download() {
  const response = await fetch(engineUrl);
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

function engine() {
  if (!compiled) {
    compiled = download();
    // The next to need it tries again.
    compiled.catch(() => (compiled = undefined));
  }
  return compiled;
}

export type News = Post | { type: "unloaded"; cause: string };

export class Thread {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  #hear: (news: News) => void = () => undefined;
  #isLost = false;

  constructor() {
    void engine();
    this.#worker.onmessage = ({ data }: MessageEvent<Post>) => {
      this.#hear(data);
    };
    this.#worker.onerror = () => {
      this.#isLost = true;
      this.#hear({ type: "unloaded", cause: "its worker did not start" });
    };
  }

  /** Whether it has ended, or never began. */
  get isLost() {
    return this.#isLost;
  }

  start(request: Request, lifeline: string | null, hear: (news: News) => void) {
    this.#hear = hear;
    engine().then(
      (module) => {
        this.post({ job: { module, request, lifeline } });
      },
      (error: unknown) => {
        this.#hear({ type: "unloaded", cause: String(error) });
      },
    );
  }

  post(letter: Letter) {
    this.#worker.postMessage(letter);
  }

  /** Ends it wherever it is, and frees its memory. */
  end() {
    this.#isLost = true;
    this.#hear = () => undefined;
    this.#worker.terminate();
  }
}
