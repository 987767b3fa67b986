import { useEffect, useRef, useState } from "react";

import { streamRows } from "../lib/api";

export const MOST_ROWS = 100_000;
const MOST_CHARACTERS = 256 * 2 ** 20;
const REDRAW_INTERVAL = 200;

export interface Run {
  sql: string;
  startedAt: number;
  state: "running" | "done" | "cut" | "canceled" | "failed";
  /** Each row's JSON. */
  rows: string[];
  duration: number;
  error?: Error;
}

async function execute(sql: string, show: (run: Run) => void, signal: AbortSignal): Promise<void> {
  const startedAt = performance.now();
  const rows: string[] = [];
  let characters = 0;
  let shownAt = 0;
  const report = (state: Run["state"], error?: Error): void => {
    shownAt = performance.now();
    show({
      sql,
      startedAt,
      state,
      rows: rows.slice(0, MOST_ROWS),
      duration: shownAt - startedAt,
      error,
    });
  };

  report("running");
  try {
    for await (const lines of streamRows(sql, [], signal)) {
      for (const line of lines) {
        rows.push(line);
        characters += line.length;
      }
      if (rows.length > MOST_ROWS || characters > MOST_CHARACTERS) return report("cut");
      if (performance.now() - shownAt > REDRAW_INTERVAL) report("running");
    }
    report("done");
  } catch (error) {
    if (signal.aborted) report("canceled");
    else report("failed", error as Error);
  }
}

/** One statement at a time. Closing its connection is what cancels it on the server. */
export function useRun(): { run?: Run; start: (sql: string) => void; cancel: () => void } {
  const [run, setRun] = useState<Run>();
  const latest = useRef<AbortController>(null);
  useEffect(() => () => latest.current?.abort(), []);

  function start(sql: string): void {
    const stopper = new AbortController();
    latest.current?.abort();
    latest.current = stopper;
    void execute(sql, (shown) => latest.current === stopper && setRun(shown), stopper.signal);
  }

  return { run, start, cancel: () => latest.current?.abort() };
}
