import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, type ReactNode } from "react";

import { kindOf, members, textOf } from "../lib/json";

const ROW_HEIGHT = 26;
const rowHeight = (): number => ROW_HEIGHT;
const MEASURED_ROWS = 50;
const WIDEST_COLUMN = 70;
const MOST_CHARACTERS = 2000;

interface Column {
  name: string;
  width: number;
  isNumber: boolean;
}

/** Widths come from the first rows, in characters. */
function measure(rows: string[]): Column[] {
  const sample = rows.slice(0, MEASURED_ROWS).map(members);
  return (sample[0] ?? []).map(([name], place) => {
    const cells = sample.map((row) => row[place]?.[1] ?? "");
    const longest = Math.max(name.length, ...cells.map((json) => textOf(json).length));
    const isNumber = cells.some((json) => kindOf(json) === "number");
    return { name, width: Math.min(longest, WIDEST_COLUMN), isNumber };
  });
}

function Cell({ json }: { json: string }): ReactNode {
  const text = json === "null" ? "NULL" : textOf(json).slice(0, MOST_CHARACTERS);
  return (
    <span role="cell" className={json === "null" ? "muted" : kindOf(json)} title={text}>
      {text}
    </span>
  );
}

export function ResultTable({ rows }: { rows: string[] }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const columns = useMemo(() => measure(rows), [rows]);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => frame.current,
    estimateSize: rowHeight,
    overscan: 10,
  });
  const gridTemplateColumns = columns.map(({ width }) => `${width + 4}ch`).join(" ");

  return (
    <div
      ref={frame}
      className="scrolls result-table"
      role="table"
      aria-label="Result"
      aria-rowcount={rows.length + 1}
      tabIndex={0}
    >
      <div role="row" className="headings" style={{ gridTemplateColumns }}>
        {columns.map(({ name, isNumber }, place) => (
          <span key={place} role="columnheader" className={isNumber ? "number" : undefined}>
            {name}
          </span>
        ))}
      </div>
      <div role="rowgroup" className="virtual" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            role="row"
            aria-rowindex={index + 2}
            style={{ top: start, gridTemplateColumns }}
          >
            {members(rows[index] as string).map(([, json], place) => (
              <Cell key={place} json={json} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
