const numbers = new Intl.NumberFormat("en");

export function figure(number: number): string {
  return numbers.format(number);
}

/** `1 answer`, `2,000 answers`. */
export function counted(number: number, noun: string): string {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
}

/** Whether it is set in columns, and so would be unreadable if its lines were wrapped. */
export function isAligned(text: string): boolean {
  return /\n.* {2}/.test(text.slice(0, 1000)) && !/^.{100}/m.test(text);
}
