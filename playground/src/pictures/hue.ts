const GOLDEN_ANGLE = 137.5;

/** Neighbouring groups get hues that are far apart, however many there are. */
export function hueOf(group: number): number {
  return (250 + group * GOLDEN_ANGLE) % 360;
}
