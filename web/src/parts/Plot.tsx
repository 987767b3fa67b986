import "uplot/dist/uPlot.min.css";
import "./plot.css";

import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import uPlot from "uplot";

import { formatCount, formatSecond, formatShort } from "../lib/format";
import { theme, timeZone, useStored } from "../lib/stored";

export interface Series {
  label: string;
  color: string; // the name of a CSS variable
  values: (number | null)[];
}

export interface Chart {
  times: number[];
  series: Series[];
  /** Makes stacked bars of this much time each, in place of lines. */
  barWidth?: number;
}

interface PlotProps {
  label: string;
  chart: Chart;
  /** Takes the span that is dragged across, which otherwise just magnifies the chart. */
  onSelect?: (from: number, to: number) => void;
}

const color = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name);

export const SERIES_COLORS = 8;

// For each step between ticks: a label, and what it becomes as the year or the day turns.
const TIME_TICKS = [
  [31_536e6, "{YYYY}", null, null, null, null, null, null, 1],
  [2_419e6, "{MMM} {YYYY}", null, null, null, null, null, null, 1],
  [864e5, "{MMM} {D}", null, null, null, null, null, null, 1],
  [60e3, "{HH}:{mm}", "{MMM} {D}, {HH}:{mm}", null, "{MMM} {D}", null, null, null, 0],
  [1e3, "{HH}:{mm}:{ss}", null, null, null, null, null, null, 1],
  [1, ":{ss}.{fff}", null, null, null, null, null, null, 1],
];

/** Each bar reaches to the sum so far, and the taller ones are drawn first. */
function stacked(series: Series[]): Series[] {
  let sums: number[] = [];
  const layers = series.map((one) => {
    sums = one.values.map((value, place) => (value ?? 0) + (sums[place] ?? 0));
    return { ...one, values: sums.map((sum) => sum || null) };
  });
  return layers.reverse();
}

function seriesOptions({ label, color: name, values }: Series, chart: Chart): uPlot.Series {
  if (!chart.barWidth) {
    // A value between two gaps has no line, and so needs its dot.
    const points = { size: 5, fill: color(name), ...(values.includes(null) && { show: true }) };
    return { label, stroke: color(name), width: 1.5, points };
  }
  const paths = uPlot.paths.bars?.({ size: [1, Infinity], align: 1, gap: 1 });
  return { label, fill: color(name), width: 0, paths, points: { show: false } };
}

function plotOptions(chart: Chart, drawn: Series[]): Partial<uPlot.Options> {
  const { times, barWidth } = chart;
  const axis = { stroke: color("--muted"), font: "11px system-ui", ticks: { show: false } };
  const barScales: uPlot.Scales = {
    x: { range: [times[0] ?? 0, (times.at(-1) ?? 0) + (barWidth ?? 0)] },
    y: { range: (_plot, _least, most) => [0, Math.max(most, 1)] },
  };
  return {
    ms: 1,
    tzDate: (time) =>
      timeZone.get() === "UTC" ? uPlot.tzDate(new Date(time), "UTC") : new Date(time),
    legend: { show: false },
    padding: [8, 24, 0, 0],
    scales: barWidth ? barScales : {},
    series: [{}, ...drawn.map((one) => seriesOptions(one, chart))],
    axes: [
      { ...axis, size: 24, space: 90, grid: { show: false }, values: TIME_TICKS },
      {
        ...axis,
        size: 46,
        grid: { stroke: color("--line"), width: 1 },
        values: (_plot, ticks) =>
          ticks.map((tick) => (barWidth && tick % 1 ? "" : formatShort(tick))),
      },
    ],
  };
}

function Legend({ chart, pointed }: { chart: Chart; pointed?: number }): ReactNode {
  const place = pointed === undefined ? -1 : chart.times.findLastIndex((time) => time <= pointed);
  const time = chart.times[place];
  return (
    <figcaption>
      {time !== undefined && <span>{formatSecond(time)}</span>}
      {chart.series.map(({ label, color: name, values }, index) => (
        <span key={index}>
          <i style={{ background: `var(${name})` }} />
          {label} {values[place] != null && <b>{formatCount(values[place])}</b>}
        </span>
      ))}
    </figcaption>
  );
}

/** A chart over time, as large as its place allows. `chart` must keep its identity. */
export function Plot({ label, chart, onSelect }: PlotProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<number>();
  const shownTheme = useStored(theme);
  const magnifies = !onSelect;

  const select = useEffectEvent((plot: uPlot) => {
    const { left, width } = plot.select;
    if (width > 0) onSelect?.(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
  });

  useEffect(() => {
    const element = frame.current as HTMLDivElement;
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const point = (plot: uPlot): void => {
      const left = plot.cursor.left ?? -1;
      setPointed(left < 0 ? undefined : plot.posToVal(left, "x"));
    };

    const drawn = chart.barWidth ? stacked(chart.series) : chart.series;
    const options: uPlot.Options = {
      series: [],
      ...plotOptions(chart, drawn),
      ...size(),
      cursor: { y: false, points: { show: false }, drag: { setScale: magnifies, dist: 4 } },
      hooks: { setCursor: [point], setSelect: [(plot) => select(plot)] },
    };
    const plot = new uPlot(options, [chart.times, ...drawn.map((one) => one.values)], element);
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [chart, magnifies, shownTheme]);

  return (
    <figure className="plot" aria-label={label}>
      <Legend chart={chart} pointed={pointed} />
      <div ref={frame} />
    </figure>
  );
}

/** The name of a CSS variable, for telling several things apart. */
export function seriesColor(place: number): string {
  return `--series-${place % SERIES_COLORS}`;
}
