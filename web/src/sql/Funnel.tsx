import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { query } from "../lib/api";
import { formatBytes, formatCount, percent, SECOND } from "../lib/format";
import { Await } from "../parts/notices";
import type { Run } from "./useRun";

/** Measuring runs the query again, so one that was slow or cut short is measured only if asked. */
const QUICK = 5 * SECOND;

/** See sql/search/funnel.sql. */
interface Step {
  scan: number;
  dataset: string;
  step: string;
  amount: number | null;
  total: number | null;
  unit: string | null;
}

function StepRow({ step, amount, total, unit }: Step): ReactNode {
  if (amount === null) return <li className="remark">{step}</li>;
  const format = unit === "bytes" ? formatBytes : formatCount;
  return (
    <li>
      <span>{step}</span>
      <span className="number">
        <b>{format(amount)}</b>{" "}
        {total !== null && <span className="muted">of {format(total)}</span>}
      </span>
      {total !== null && (
        <span className="meter">
          {amount > 0 && <i style={{ width: percent(amount, total) }} />}
        </span>
      )}
    </li>
  );
}

function Scans({ steps }: { steps: Step[] }): ReactNode {
  if (steps.length === 0) return <p className="muted">The query reads no dataset.</p>;
  return [...Map.groupBy(steps, ({ scan }) => scan)].map(([scan, ofScan]) => (
    <section key={scan}>
      <h3>Scan of {ofScan[0]?.dataset}</h3>
      <ul>
        {ofScan.map((step, place) => (
          <StepRow key={place} {...step} />
        ))}
      </ul>
    </section>
  ));
}

export function Funnel({ run }: { run: Run }): ReactNode {
  const [isWanted, setWanted] = useState(run.state === "done" && run.duration < QUICK);
  const steps = useQuery({
    queryKey: ["funnel", run.startedAt],
    queryFn: ({ signal }) =>
      query<Step>("SELECT * FROM gobble_search.funnel($1)", [run.sql], signal),
    enabled: isWanted,
  });

  return (
    <aside className="funnel scrolls" aria-label="Pruning">
      <h2>Pruning</h2>
      {isWanted ? (
        <Await result={steps}>{(found) => <Scans steps={found} />}</Await>
      ) : (
        <button onClick={() => setWanted(true)}>Run it again to measure</button>
      )}
    </aside>
  );
}
