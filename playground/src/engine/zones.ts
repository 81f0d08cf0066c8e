// Time zones, from the browser's own tables.

export interface ZoneWanted {
  /** Null is the visitor's own. */
  name: string | null;
  /** Since 1970, on the zone's clock if `isLocal`. */
  seconds: number;
  isLocal: boolean;
}

type Zone = [secondsEast: number, abbreviation: string, isSummer: boolean];

const DAY = 86_400;

/** Gives null for a name or a date that the browser does not know. */
export function zoneOf({ name, seconds, isLocal }: ZoneWanted): Zone | null {
  const nameAt = (moment: number, timeZoneName: "short" | "longOffset") =>
    new Intl.DateTimeFormat("en-GB", { timeZone: name ?? undefined, timeZoneName })
      .formatToParts(moment * 1000)
      .find((part) => part.type === "timeZoneName")?.value ?? "";
  const eastAt = (moment: number) => {
    const offset = nameAt(moment, "longOffset");
    const [hours = 0, minutes = 0, rest = 0] = (offset.match(/\d+/g) ?? []).map(Number);
    return (offset.includes("+") ? 1 : -1) * (3600 * hours + 60 * minutes + rest);
  };
  try {
    // Where the clocks change, a local time is read by the earlier offset unless only the later fits.
    const [earlier, later] = isLocal ? [eastAt(seconds - DAY), eastAt(seconds + DAY)] : [0, 0];
    const fits = (east: number) => eastAt(seconds - east) === east;
    const moment = seconds - (fits(later) && !fits(earlier) ? later : earlier);
    const east = eastAt(moment);
    const seasons = [-270, -180, -90, 90, 180, 270].map((days) => eastAt(moment + days * DAY));
    return [east, nameAt(moment, "short"), east > Math.min(...seasons)];
  } catch {
    return null;
  }
}
