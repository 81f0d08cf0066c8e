// The thread that the engine runs on. A page with no special headers shares no memory with it, so
// it learns of a reply or a stop only while the engine waits.

import { canWait, serve, type Message, type Request } from "./instance.ts";
import { Outbox } from "./outbox.ts";
import type { Reply } from "./protocol.ts";

export interface Job {
  module: WebAssembly.Module;
  request: Request;
  /** Where the engine cannot wait: the URL of a blob, which the page revokes to stop the query. */
  lifeline: string | null;
}

export type Letter = { job: Job } | { reply: Reply } | "stop";
export type Post = Message | { type: "broken"; cause: string; lacksMemory: boolean };

/** A query that goes on after an interrupt gets another after this many milliseconds. */
const INSISTENCE = 400;

let interruptAt = Infinity;
let deliver: (reply: Reply | null) => void = () => undefined;

function nextReply() {
  return new Promise<Reply | null>((resolve) => {
    deliver = resolve;
    if (interruptAt < Infinity) resolve(null);
  });
}

function isInterruptDue() {
  if (performance.now() < interruptAt) return false;
  interruptAt = performance.now() + INSISTENCE;
  return true;
}

/** A timer is put off for some milliseconds at least, and a message is not. */
function nextTurn(milliseconds: number) {
  return new Promise<unknown>((resolve) => {
    if (milliseconds > 0) return void setTimeout(resolve, milliseconds);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve(null);
    };
    port2.postMessage(null);
  });
}

function isRevoked(url: string) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

class Unanswered extends Error {}

/** For an engine that cannot wait: at each reply, it does all again in silence up to there. */
async function serveByReplay({ module, request, lifeline }: Job, outbox: Outbox) {
  for (const replies: (Reply | null)[] = []; ; replies.push(await nextReply())) {
    const unheard = [...replies];
    try {
      await serve(module, request, {
        tell(message) {
          if (unheard.length === 0) outbox.add(message);
        },
        reply() {
          const reply = unheard.shift();
          if (reply === undefined) throw new Unanswered();
          return reply;
        },
        pause() {
          if (interruptAt === Infinity && lifeline && isRevoked(lifeline)) interruptAt = 0;
          return isInterruptDue();
        },
      });
      return;
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
    }
  }
}

async function work(job: Job) {
  const post = (message: Post) => {
    postMessage(message);
  };
  const outbox = new Outbox(post);
  try {
    await (canWait
      ? serve(job.module, job.request, {
          tell: outbox.add.bind(outbox),
          reply: nextReply,
          pause: (milliseconds) => nextTurn(milliseconds).then(isInterruptDue),
        })
      : serveByReplay(job, outbox));
  } catch (error) {
    // A panic says why. Rust just traps when the browser refuses it memory.
    const lacksMemory = /unreachable|memory/i.test(String(error));
    post({ type: "broken", cause: String(error), lacksMemory });
  }
}

addEventListener("message", ({ data: letter }: MessageEvent<Letter>) => {
  if (letter === "stop") {
    interruptAt = 0;
    deliver(null);
  } else if ("reply" in letter) {
    deliver(letter.reply);
  } else {
    void work(letter.job);
  }
});
