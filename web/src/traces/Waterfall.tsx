import { useVirtualizer } from "@tanstack/react-virtual";
import { CircleAlert } from "lucide-react";
import { useRef, useState, type CSSProperties, type ReactNode } from "react";

import { toneOf, type LogEvent } from "../events/event";
import { EventPanel } from "../events/EventPanel";
import { counted, formatCount, formatDuration, formatTime, percent } from "../lib/format";
import { seriesColor } from "../parts/Plot";
import { hasFailed, MOST_RECORDS, type Entry, type Trace } from "./trace";

const ROW_HEIGHT = 28;
const DEEPEST_INDENT = 16;
const TICKS = [0, 0.25, 0.5, 0.75];

function EntryCells({ entry, trace }: { entry: Entry; trace: Trace }): ReactNode {
  const offset = entry.start - trace.start;
  const left = percent(offset, trace.duration);
  return (
    <>
      <span className="name" title={entry.label}>
        {entry.isSpan ? (
          <i />
        ) : (
          <span className={`level ${toneOf(entry.level)}`}>{entry.level}</span>
        )}
        {(entry.isSpan || entry.depth === 0) && <span className="muted">{entry.service}</span>}
        <span className="label">{entry.label}</span>
        {entry.isSpan && hasFailed(entry) && <CircleAlert aria-label="Failed" />}
      </span>
      <span className="track">
        {entry.isSpan ? (
          <i style={{ left, width: percent(entry.duration, trace.duration) }} />
        ) : (
          <b className={toneOf(entry.level)} style={{ left }} />
        )}
      </span>
      <small>
        {entry.isSpan ? formatDuration(entry.duration) : `at ${formatDuration(offset)}`}
      </small>
    </>
  );
}

function Summary({ trace }: { trace: Trace }): ReactNode {
  const spans = trace.entries.filter(({ isSpan }) => isSpan);
  const failures = spans.filter(hasFailed).length;
  return (
    <header>
      <h1>{spans[0]?.label ?? "Logs of a trace that has no spans"}</h1>
      <span className="muted">
        {formatTime(trace.start)} · {formatDuration(trace.duration)} ·{" "}
        {counted(spans.length, "span")} · {counted(trace.entries.length - spans.length, "log")}
      </span>
      {failures > 0 && <span className="badge error">{formatCount(failures)} failed</span>}
    </header>
  );
}

export function Waterfall({ trace }: { trace: Trace }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<Pick<Entry, "dataset" | "event">>();
  const services = [...new Set(trace.entries.map(({ service }) => service))];
  const virtualizer = useVirtualizer({
    count: trace.entries.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  function open(event: LogEvent | undefined): void {
    setOpened(event && opened && { dataset: opened.dataset, event });
  }

  return (
    <div className="panes">
      <section className="waterfall" aria-label="Waterfall">
        <Summary trace={trace} />
        <div className="entry ruler" aria-hidden>
          <span />
          <span className="track">
            {TICKS.map((tick) => (
              <span key={tick}>{formatDuration(tick * trace.duration)}</span>
            ))}
          </span>
        </div>
        <div ref={list} className="scrolls">
          <div className="virtual" style={{ height: virtualizer.getTotalSize() }}>
            {virtualizer.getVirtualItems().map(({ index, start }) => {
              const entry = trace.entries[index] as Entry;
              const style = {
                top: start,
                "--depth": Math.min(entry.depth, DEEPEST_INDENT),
                "--color": `var(${seriesColor(services.indexOf(entry.service))})`,
              };
              return (
                <button
                  key={index}
                  className={entry.isSpan ? "entry" : "entry log"}
                  style={style as CSSProperties}
                  aria-current={entry.event === opened?.event}
                  onClick={() => setOpened(entry)}
                >
                  <EntryCells entry={entry} trace={trace} />
                </button>
              );
            })}
          </div>
        </div>
        {trace.isCut && (
          <p className="note">Only the first {formatCount(MOST_RECORDS)} of a dataset are shown.</p>
        )}
      </section>
      {opened && <EventPanel dataset={opened.dataset} event={opened.event} open={open} />}
    </div>
  );
}
