import { ChartLine } from "lucide-react";
import { useMemo, type ReactNode } from "react";

import { formatCount, percent } from "../lib/format";
import { Empty } from "../parts/notices";
import { Plot } from "../parts/Plot";
import { chartOf, type Bars } from "./charting";

function BarList({ measure, bars }: Bars): ReactNode {
  const longest = Math.max(...bars.map(({ value }) => Math.abs(value)));
  return (
    <ul className="bar-list scrolls" aria-label={`Chart of ${measure}`}>
      {bars.map(({ label, value }, place) => (
        <li key={place}>
          <span title={label}>{label}</span>
          <span className="meter">
            <i style={{ width: percent(Math.abs(value), longest) }} />
          </span>
          <span className="number">{formatCount(value)}</span>
        </li>
      ))}
    </ul>
  );
}

export function ResultChart({ rows }: { rows: string[] }): ReactNode {
  const { lines, bars, isPartial } = useMemo(() => chartOf(rows), [rows]);
  return (
    <>
      {lines && <Plot label="Chart over time" chart={lines} />}
      {bars && <BarList {...bars} />}
      {!lines && !bars && (
        <Empty icon={ChartLine} title="Nothing to chart">
          <p>A chart needs a column of numbers, beside one of times or of labels.</p>
        </Empty>
      )}
      {isPartial && <p className="note">Only the first are drawn. The table has them all.</p>}
    </>
  );
}
