/** Live tail. The server says which events are new: see sql/search/tail.sql. */
import { useEffect, useState } from "react";

import { EVENT_COLUMNS, type LogEvent } from "../events/event";
import { isPassing, query, queryRow } from "../lib/api";
import type { Dataset } from "../lib/catalog";
import { translate } from "./scope";
import { MOST_EVENTS } from "./useEvents";

const POLL_INTERVAL = 1000;
const MOST_A_POLL = 5000;

export interface Tail {
  /** The last to arrive is first. */
  events: LogEvent[];
  /** Whatever was committed before this must be fetched after it. 0 until the tail has begun. */
  startedAt: number;
  arrivedAt: number;
  isOverrun: boolean;
  error?: Error;
}

const IDLE: Tail = { events: [], startedAt: 0, arrivedAt: 0, isOverrun: false };

interface Step {
  place: string;
  arrived: LogEvent[];
}

async function step(
  dataset: Dataset,
  search: string,
  from: string | undefined,
  signal: AbortSignal,
): Promise<Step> {
  const { table } = dataset;
  const { place, condition } = await queryRow<{ place: string; condition: string | null }>(
    "SELECT * FROM gobble_search.arrivals($1::text::regclass, $2)",
    [table, from],
    signal,
  );
  if (!condition) return { place, arrived: [] };

  // These events may have brought columns that the search looks into.
  const searched = await translate(dataset, search, signal);
  const sql = `SELECT ${EVENT_COLUMNS} FROM ${table} WHERE ${condition} AND ${searched}
               ORDER BY event_id DESC LIMIT ${MOST_A_POLL + 1}`;
  return { place, arrived: await query<LogEvent>(sql, [], signal) };
}

function withArrivals(tail: Tail, arrived: LogEvent[]): Tail {
  if (tail.startedAt && !tail.error && arrived.length === 0) return tail;
  const count = arrived.length + tail.events.length;
  return {
    events: [...arrived, ...tail.events].slice(0, MOST_EVENTS),
    startedAt: tail.startedAt || Date.now(),
    arrivedAt: arrived.length > 0 ? Date.now() : tail.arrivedAt,
    isOverrun: tail.isOverrun || arrived.length > MOST_A_POLL || count > MOST_EVENTS,
  };
}

/** After a passing fault it goes on from the same place, and so misses nothing. */
async function follow(
  dataset: Dataset,
  search: string,
  update: (change: (tail: Tail) => Tail) => void,
  signal: AbortSignal,
): Promise<void> {
  let place: string | undefined;
  while (!signal.aborted) {
    try {
      // A wrong search is refused at once, and not only when events arrive.
      if (!place) await translate(dataset, search, signal);
      const taken = await step(dataset, search, place, signal);
      signal.throwIfAborted();
      place = taken.place;
      update((tail) => withArrivals(tail, taken.arrived));
    } catch (error) {
      if (signal.aborted) return;
      update((tail) => ({ ...tail, error: error as Error }));
      if (!isPassing(error)) return;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
  }
}

export function useTail(dataset: Dataset, search: string, isLive: boolean): Tail {
  const [tail, setTail] = useState(IDLE);
  useEffect(() => {
    if (!isLive) return;
    const stopper = new AbortController();
    void follow(dataset, search, setTail, stopper.signal);
    return () => {
      stopper.abort();
      setTail(IDLE);
    };
  }, [dataset, search, isLive]);
  return tail;
}
