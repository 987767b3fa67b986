import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ZoomOut } from "lucide-react";
import type { ReactNode } from "react";

import { toneOf, type Tone } from "../events/event";
import { query } from "../lib/api";
import { buckets } from "../lib/buckets";
import { fieldsQuery, type Dataset } from "../lib/catalog";
import { counted, formatDuration } from "../lib/format";
import { IconButton } from "../parts/buttons";
import { Await } from "../parts/notices";
import { Plot, type Chart } from "../parts/Plot";
import type { Scope } from "./scope";
import type { Span } from "./timeRange";

// From the bottom up, so that a few errors stand on the axis where they show.
const LAYERS: { tone: Tone; label: string; color: string }[] = [
  { tone: "error", label: "Errors", color: "--error" },
  { tone: "warning", label: "Warnings", color: "--warning-fill" },
  { tone: "plain", label: "Events", color: "--bars" },
];

interface Counts extends Chart {
  barWidth: number;
  total: number;
}

async function fetchCounts(scope: Scope, level: string, signal: AbortSignal): Promise<Counts> {
  const { width, times, sql, placeOf } = buckets(scope.from, scope.to);
  const rows = await query<{ time: string; level?: string; count: number }>(
    `SELECT ${sql("event_time")} AS time, ${level && `${level} AS level,`} count(*)
     FROM ${scope.table} WHERE ${scope.where} GROUP BY 1${level && ", 2"}`,
    [],
    signal,
  );

  const byTone = Map.groupBy(rows, (row) => toneOf(row.level));
  const series = LAYERS.filter(({ tone }) => byTone.has(tone)).map((layer) => {
    const values = times.map(() => 0);
    for (const { time, count } of byTone.get(layer.tone) ?? []) {
      values[placeOf(time)] = (values[placeOf(time)] ?? 0) + count;
    }
    const isRest = layer.tone === "plain" && byTone.size > 1;
    return { ...layer, label: isRest ? "Others" : layer.label, values };
  });
  return { times, series, barWidth: width, total: rows.reduce((sum, row) => sum + row.count, 0) };
}

interface HistogramProps {
  dataset: Dataset;
  scope: Scope;
  zoom: (span: Span) => void;
}

export function Histogram({ dataset, scope, zoom }: HistogramProps): ReactNode {
  const counts = useQuery({
    queryKey: ["histogram", scope],
    queryFn: async ({ client, signal }) => {
      const fields = await client.fetchQuery(fieldsQuery(dataset.name));
      const level = fields.find(({ role }) => role === "level");
      return fetchCounts(scope, level?.expression ?? "", signal);
    },
    placeholderData: keepPreviousData,
  });
  const half = (scope.to - scope.from) / 2;

  return (
    <section className="histogram" aria-busy={counts.isFetching}>
      <Await result={counts}>
        {(chart) => (
          <>
            <header>
              <strong role="status">{counted(chart.total, "event")}</strong>
              <span className="muted">{formatDuration(chart.barWidth)} a bar · drag to zoom</span>
              <IconButton
                label="Zoom out"
                icon={ZoomOut}
                onClick={() => zoom({ from: scope.from - half, to: scope.to + half })}
              />
            </header>
            <Plot
              label="Events over time"
              chart={chart}
              onSelect={(from, to) => zoom({ from, to })}
            />
          </>
        )}
      </Await>
    </section>
  );
}
