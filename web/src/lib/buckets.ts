/** Cutting a span of time into bars of a round width. */
import { DAY, HOUR, MINUTE, SECOND, zoneOffset } from "./format";

const MOST_BARS = 120;
const WIDTHS = [
  ...[1, 5, 10, 50, 100, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
].sort((a, b) => a - b);

export interface Buckets {
  width: number;
  times: number[];
  /** The SQL for the start of the bucket that a time falls in. */
  sql: (expression: string) => string;
  /** The place of such a start among `times`. */
  placeOf: (time: string) => number;
}

export function buckets(from: number, to: number): Buckets {
  const least = (to - from) / MOST_BARS;
  const width = WIDTHS.find((round) => round >= least) ?? Math.ceil(least / DAY) * DAY;
  const offset = zoneOffset(from);
  const start = Math.floor((from + offset) / width) * width - offset;
  const length = Math.max(1, Math.ceil((to - start) / width));

  return {
    width,
    times: Array.from({ length }, (_, place) => start + place * width),
    sql: (expression) =>
      `date_bin('${width / SECOND} seconds', ${expression}, '${new Date(start).toISOString()}')`,
    placeOf: (time) => Math.min(length - 1, Math.round((Date.parse(time) - start) / width)),
  };
}
