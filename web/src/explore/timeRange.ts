/** The time range: as the address names it, and as the instants that it comes to. */
import { queryRow } from "../lib/api";
import { DAY, formatSecond, HOUR, MINUTE } from "../lib/format";
import type { Parameters } from "../lib/route";

export const PRESETS = [
  { name: "", label: "Latest day of events" },
  { name: "15m", label: "Last 15 minutes", length: 15 * MINUTE },
  { name: "1h", label: "Last hour", length: HOUR },
  { name: "6h", label: "Last 6 hours", length: 6 * HOUR },
  { name: "24h", label: "Last 24 hours", length: DAY },
  { name: "7d", label: "Last 7 days", length: 7 * DAY },
  { name: "30d", label: "Last 30 days", length: 30 * DAY },
  { name: "all", label: "All time" },
];

export interface Span {
  from: number;
  to: number;
}

/** A preset's name, or fixed instants. */
export type TimeRange = string | Span;

export interface Window extends Span {
  condition: string;
}

const iso = (time: number): string => new Date(time).toISOString();

export function readRange(parameters: URLSearchParams): TimeRange {
  const from = Date.parse(parameters.get("from") ?? "");
  const to = Date.parse(parameters.get("to") ?? "");
  if (from < to) return { from, to };
  return PRESETS.find(({ name }) => name === parameters.get("range"))?.name ?? "";
}

export function rangeParameters(range: TimeRange): Parameters {
  if (typeof range === "string") return { range, from: "", to: "" };
  return { range: "", from: iso(Math.floor(range.from)), to: iso(Math.ceil(range.to)) };
}

export function describeRange(range: TimeRange): string {
  if (typeof range === "string") return PRESETS.find(({ name }) => name === range)?.label ?? "";
  const [from, to] = [formatSecond(range.from), formatSecond(range.to)];
  const isOneDay = from.split(" ")[0] === to.split(" ")[0];
  return `${from} – ${isOneDay ? to.split(" ")[1] : to}`;
}

/** From the first event to the last. A stray time far ahead does not count as the latest. */
async function extent(table: string, isLatest: boolean, signal: AbortSignal): Promise<Span> {
  const end = (condition: string, order: string): string =>
    `(SELECT event_time FROM ${table} WHERE ${condition} ORDER BY event_time ${order} LIMIT 1)`;
  const latest = isLatest ? "event_time < now() + interval '1 day'" : "true";
  const { first, last } = await queryRow<{ first: string; last: string }>(
    `SELECT coalesce(${end("true", "ASC")}, now()) AS first,
            coalesce(${end(latest, "DESC")}, now()) AS last`,
    [],
    signal,
  );
  const to = Date.parse(last) + 1;
  return { from: Math.min(Date.parse(first), to - MINUTE), to };
}

/** A preset has no end, so that it also finds events from a clock that runs ahead. */
export async function resolveRange(
  table: string,
  range: TimeRange,
  signal: AbortSignal,
): Promise<Window> {
  const since = (span: Span): Window => ({
    ...span,
    condition: `event_time >= '${iso(span.from)}'`,
  });
  if (typeof range !== "string") {
    return { ...range, condition: `${since(range).condition} AND event_time < '${iso(range.to)}'` };
  }

  const length = PRESETS.find(({ name }) => name === range)?.length;
  if (length) return since({ from: Date.now() - length, to: Date.now() });

  const { from, to } = await extent(table, range === "", signal);
  if (range === "all") return { from, to, condition: "true" };
  return since({ from: Math.max(from, to - DAY), to });
}
