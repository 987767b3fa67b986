/** A trace's spans and logs, from every dataset that has trace ids, in the waterfall's order. */
import { EVENT_COLUMNS, toneOf, valueAt, type LogEvent } from "../events/event";
import { query } from "../lib/api";
import type { Dataset } from "../lib/catalog";
import { parseTime } from "../lib/format";
import { leaves } from "../lib/json";

/** From each dataset. */
export const MOST_RECORDS = 10_000;

/** A span, or a log, which has no duration. */
export interface Entry {
  dataset: Dataset;
  event: LogEvent;
  isSpan: boolean;
  spanId?: string;
  parentId?: string; // of a log, the span that it was written in
  service: string;
  label: string;
  level?: string;
  start: number;
  duration: number;
  depth: number;
}

export interface Trace {
  entries: Entry[];
  start: number;
  duration: number;
  isCut: boolean;
}

function entryOf(dataset: Dataset, event: LogEvent): Entry {
  const found = leaves(event.raw);
  const value = (...paths: string[]): string | undefined =>
    paths.map((path) => valueAt(found, path)).find(Boolean);
  const isSpan = dataset.hasSpans;

  return {
    dataset,
    event,
    isSpan,
    spanId: isSpan ? value("/span_id") : undefined,
    parentId: value(isSpan ? "/parent_span_id" : "/span_id"),
    service: value("/service_name", "/service") ?? "",
    label: value(isSpan ? "/name" : "/message", "/msg") ?? event.raw,
    level: value("/severity", "/level"),
    start: parseTime(event.time),
    duration: isSpan ? Math.max(Number(value("/duration_ms")) || 0, 0) : 0,
    depth: 0,
  };
}

/** Each entry under its parent, by time. One whose parent is missing, or in a cycle, is a root. */
function asTree(entries: Entry[]): Entry[] {
  const byTime = entries.toSorted((a, b) => a.start - b.start);
  const children = Map.groupBy(byTime, (entry) => entry.parentId);
  const spanIds = new Set(byTime.flatMap((entry) => entry.spanId ?? []));
  const roots = byTime.filter(({ parentId }) => !parentId || !spanIds.has(parentId));

  const placed = new Set<Entry>();
  const waiting = [...roots, ...byTime].reverse().map((entry) => ({ entry, depth: 0 }));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { entry, depth } = next;
    if (placed.has(entry)) continue;
    entry.depth = depth;
    placed.add(entry);
    if (!entry.spanId) continue;

    const below = children.get(entry.spanId) ?? [];
    children.delete(entry.spanId);
    for (const child of below.reverse()) waiting.push({ entry: child, depth: depth + 1 });
  }
  return [...placed];
}

export const hasFailed = (entry: Entry): boolean => toneOf(entry.level) === "error";

export async function fetchTrace(
  datasets: Dataset[],
  id: string,
  signal: AbortSignal,
): Promise<Trace> {
  const found = await Promise.all(
    datasets.map(async (dataset) => {
      const events = await query<LogEvent>(
        `SELECT ${EVENT_COLUMNS} FROM ${dataset.table} WHERE trace_id IN ($1, $2)
         ORDER BY event_time LIMIT ${MOST_RECORDS}`,
        [id, id.toLowerCase()],
        signal,
      );
      return events.map((event) => entryOf(dataset, event));
    }),
  );

  const entries = asTree(found.flat());
  const start = entries.reduce((least, entry) => Math.min(least, entry.start), Infinity);
  const end = entries.reduce((most, entry) => Math.max(most, entry.start + entry.duration), start);
  const isCut = found.some(({ length }) => length === MOST_RECORDS);
  return { entries, start, duration: end - start, isCut };
}
