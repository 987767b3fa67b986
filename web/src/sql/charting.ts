/** Choosing a chart for a result: lines if it has a time, or else a bar for each row. */
import { kindOf, members, textOf } from "../lib/json";
import { SERIES_COLORS, seriesColor, type Chart } from "../parts/Plot";

const MOST_BARS = 50;
const SAMPLED_ROWS = 100;

export interface Bars {
  measure: string;
  bars: { label: string; value: number }[];
}

export interface Charting {
  lines?: Chart;
  bars?: Bars;
  /** Whether some lines or bars are left out. */
  isPartial: boolean;
}

interface Column {
  name: string;
  place: number;
  kind: "time" | "number" | "label";
}

function columnsOf(rows: string[]): Column[] {
  const sample = rows.slice(0, SAMPLED_ROWS).map(members);
  return (sample[0] ?? []).map(([name], place) => {
    const json = sample.map((row) => row[place]?.[1]).find((cell) => cell !== "null") ?? "";
    if (/^"\d{4}-\d\d-\d\d(T[\d:.+-]+)?"$/.test(json)) return { name, place, kind: "time" };
    return { name, place, kind: kindOf(json) === "number" ? "number" : "label" };
  });
}

const cellsOf = (row: string): string[] => members(row).map(([, json]) => textOf(json));

function labelOf(cells: string[], columns: Column[]): string[] {
  return columns.map(({ place }) => cells[place] ?? "");
}

/** A line for each number column, and for each combination of the other columns' values. */
function linesOf(rows: string[], time: Column, numbers: Column[], labels: Column[]): Charting {
  const points = new Map<string, Map<number, number>>();
  const times = new Set<number>();
  for (const cells of rows.map(cellsOf)) {
    const instant = Date.parse(cells[time.place] ?? "");
    if (Number.isNaN(instant)) continue;
    times.add(instant);

    for (const { name, place } of numbers) {
      const measure = numbers.length > 1 || labels.length === 0 ? [name] : [];
      const label = [...labelOf(cells, labels), ...measure].join(" · ");
      const line = points.get(label) ?? new Map<number, number>();
      points.set(label, line);
      if (Number.isFinite(Number(cells[place]))) line.set(instant, Number(cells[place]));
    }
  }

  const sorted = [...times].sort((a, b) => a - b);
  const series = [...points].slice(0, SERIES_COLORS).map(([label, line], place) => ({
    label,
    color: seriesColor(place),
    values: sorted.map((instant) => line.get(instant) ?? null),
  }));
  return { lines: { times: sorted, series }, isPartial: points.size > SERIES_COLORS };
}

export function chartOf(rows: string[]): Charting {
  const {
    time = [],
    number = [],
    label = [],
  } = Object.groupBy(columnsOf(rows), ({ kind }) => kind);
  if (time[0] && number.length > 0) return linesOf(rows, time[0], number, label);

  // With nothing but numbers, such as a status and its count, the first one names the bar.
  const names = label.length > 0 ? label : number.splice(0, 1);
  const [measure] = number;
  if (!measure) return { isPartial: false };

  const bars = rows
    .slice(0, MOST_BARS)
    .map(cellsOf)
    .map((cells) => ({
      label: labelOf(cells, names).join(" · "),
      value: Number(cells[measure.place]) || 0,
    }));
  return { bars: { measure: measure.name, bars }, isPartial: rows.length > MOST_BARS };
}
