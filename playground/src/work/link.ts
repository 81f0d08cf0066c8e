// Work as the fragment of an address. docs/playground.md states the format, which must open for ever.

import { fieldsOf, fromBase64, readFiles, readTexts, toBase64, writeFiles } from "./encoding";
import type { Work } from "./work";

const VERSION = 1;
/** Of the JSON. A short link could otherwise inflate to gigabytes. */
const MOST_BYTES = 1_000_000;
const MOST_FILES = 100;

export type LinkFault = "damaged" | "newer" | "too large";

/** Null if the work is too large for a link. */
export async function toFragment({ program, query, files }: Work): Promise<string | null> {
  const json = new Blob([JSON.stringify({ program, query, files: writeFiles(files) })]);
  if (json.size > MOST_BYTES || files.length > MOST_FILES) return null;
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  return `#v${VERSION}-${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Work | LinkFault> {
  // A link that is copied out of a sentence may bring the punctuation after it.
  const [, version, payload = ""] = /^#v(\d+)-(.*?)[.,;:!?)\]]{0,3}$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) return "newer";
  if (Number(version) !== VERSION) return "damaged";
  try {
    const text = await inflate(fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/")));
    if (text === null) return "too large";
    const json = fieldsOf(JSON.parse(text));
    const files = readFiles(json.files ?? []);
    return files.length > MOST_FILES ? "too large" : { ...readTexts(json), files };
  } catch {
    return "damaged";
  }
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string | null> {
  // It is fed a little at a time, since each piece is inflated whole.
  let fed = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(stream) {
      if (fed < bytes.length) stream.enqueue(bytes.subarray(fed, (fed += 4096)));
      else stream.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_BYTES) return null;
    parts.push(part.value);
  }
  return new Blob(parts).text();
}
