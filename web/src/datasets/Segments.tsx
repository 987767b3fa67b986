import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { query } from "../lib/api";
import { counted, formatBytes, formatSecond, percent } from "../lib/format";
import { Await } from "../parts/notices";

/** Beyond this many, neighbours in time are drawn as one. */
const MOST_BLOCKS = 400;

interface Block {
  first: string;
  last: string;
  segments: number;
  events: number;
  bytes: number;
}

function describe({ first, last, segments, events, bytes }: Block): string {
  const sizes = [counted(segments, "segment"), counted(events, "event"), formatBytes(bytes)];
  return `${formatSecond(first)} – ${formatSecond(last)}\n${sizes.join(" · ")}`;
}

/** Each block is as wide as its events' times, and as high as its size. */
function Timeline({ blocks }: { blocks: Block[] }): ReactNode {
  const start = Math.min(...blocks.map(({ first }) => Date.parse(first)));
  const end = Math.max(start + 1, ...blocks.map(({ last }) => Date.parse(last)));
  const largest = Math.max(...blocks.map(({ bytes }) => bytes));

  return (
    <figure className="timeline">
      <small>{formatBytes(largest)}</small>
      <div>
        {blocks.map((block, place) => (
          <i
            key={place}
            role="img"
            title={describe(block)}
            style={{
              left: percent(Date.parse(block.first) - start, end - start),
              right: percent(end - Date.parse(block.last), end - start),
              height: percent(block.bytes, largest),
            }}
          />
        ))}
      </div>
      <figcaption>
        <small>{formatSecond(start)}</small>
        <small>{formatSecond(end)}</small>
      </figcaption>
    </figure>
  );
}

export function Segments({ dataset }: { dataset: string }): ReactNode {
  const blocks = useQuery({
    queryKey: ["storage", "segments", dataset],
    queryFn: () =>
      query<Block>(
        `SELECT min(min_time) AS first, max(max_time) AS last, count(*) AS segments,
                sum(row_count) AS events, sum(bytes) AS bytes
         FROM (SELECT min_time, max_time, row_count, bytes,
                      ntile(${MOST_BLOCKS}) OVER (ORDER BY min_time) AS block
               FROM gobble.segments WHERE dataset = $1 AND state = 'PUBLISHED') AS published
         GROUP BY block ORDER BY sum(bytes) DESC`,
        [dataset],
      ),
  });

  return (
    <section className="card" aria-label="Segments over time">
      <h2>Segments over time</h2>
      <Await result={blocks}>
        {(found) =>
          found.length > 0 ? (
            <Timeline blocks={found} />
          ) : (
            <p className="muted">
              Nothing is sealed yet. That happens by itself, or at once with{" "}
              <code>gobble seal {dataset}</code>.
            </p>
          )
        }
      </Await>
    </section>
  );
}
