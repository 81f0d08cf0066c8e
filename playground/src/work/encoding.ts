// What the stored and the linked format have in common. Each reader throws on what does not fit.

import type { DataFile, Work } from "./work";

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  // A call can take only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  }
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export function fieldsOf(json: unknown): Partial<Record<string, unknown>> {
  if (typeof json !== "object" || json === null) throw new TypeError("not an object");
  return json;
}

function textOf(json: unknown): string {
  if (typeof json !== "string") throw new TypeError("not a string");
  return json;
}

export function readTexts(json: unknown): Pick<Work, "program" | "query"> {
  const { program, query } = fieldsOf(json);
  return { program: textOf(program), query: textOf(query) };
}

export function writeFiles(files: DataFile[]): { name: string; base64: string }[] {
  return files.map(({ name, bytes }) => ({ name, base64: toBase64(bytes) }));
}

export function readFiles(json: unknown): DataFile[] {
  if (!Array.isArray(json)) throw new TypeError("not an array");
  return json
    .map(fieldsOf)
    .map(({ name, base64 }) => ({ name: textOf(name), bytes: fromBase64(textOf(base64)) }));
}
