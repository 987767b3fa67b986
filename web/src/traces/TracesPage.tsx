import "./traces.css";

import { useQuery } from "@tanstack/react-query";
import { GitFork, SearchX } from "lucide-react";
import type { ReactNode } from "react";

import { query } from "../lib/api";
import { useDatasets, type Dataset } from "../lib/catalog";
import { formatDuration, formatTime } from "../lib/format";
import { changeRoute, link, useRoute } from "../lib/route";
import { Await, Empty } from "../parts/notices";
import { fetchTrace } from "./trace";
import { Waterfall } from "./Waterfall";

interface RootSpan {
  id: string;
  time: string;
  service: string | null;
  name: string | null;
  duration: string | null;
  severity: string | null;
}

function RecentTraces({ dataset }: { dataset: Dataset }): ReactNode {
  const roots = useQuery({
    queryKey: ["recent traces", dataset.name],
    queryFn: ({ signal }) =>
      query<RootSpan>(
        `SELECT trace_id AS id, event_time AS time, raw ->> 'service_name' AS service,
                raw ->> 'name' AS name, raw ->> 'duration_ms' AS duration,
                raw ->> 'severity' AS severity
         FROM ${dataset.table} WHERE parent_span_id IS NULL AND trace_id IS NOT NULL
         ORDER BY event_time DESC LIMIT 50`,
        [],
        signal,
      ),
  });

  return (
    <section className="card">
      <h2>Latest in the dataset {dataset.name}</h2>
      <Await result={roots}>
        {(spans) => (
          <table>
            <thead>
              <tr>
                <th>Root span</th>
                <th>Service</th>
                <th className="number">Duration</th>
                <th>Started</th>
              </tr>
            </thead>
            <tbody>
              {spans.map(({ id, time, service, name, duration, severity }, place) => (
                <tr key={place}>
                  <td>
                    <a href={link("traces", { id })}>{name ?? id}</a>{" "}
                    {severity === "ERROR" && <span className="badge error">failed</span>}
                  </td>
                  <td>{service}</td>
                  <td className="number">{duration && formatDuration(Number(duration))}</td>
                  <td className="muted">{formatTime(time)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Await>
    </section>
  );
}

function Overview({ datasets }: { datasets: Dataset[] }): ReactNode {
  const withSpans = datasets.filter(({ hasSpans }) => hasSpans);
  if (withSpans.length === 0) {
    return (
      <Empty icon={GitFork} title="No spans yet">
        <p>
          Point an OpenTelemetry exporter at this gateway. Meanwhile, any logs that have a{" "}
          <code>trace_id</code> can be looked up above.
        </p>
        <pre>{`eval "$(gobble env)"
export OTEL_EXPORTER_OTLP_ENDPOINT=$GOBBLE_URL
export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20$GOBBLE_KEY"`}</pre>
      </Empty>
    );
  }
  return (
    <div className="scrolls sheet">
      {withSpans.map((dataset) => (
        <RecentTraces key={dataset.name} dataset={dataset} />
      ))}
    </div>
  );
}

function OneTrace({ datasets, id }: { datasets: Dataset[]; id: string }): ReactNode {
  const searched = datasets.filter(({ hasTraceIds }) => hasTraceIds);
  const trace = useQuery({
    queryKey: ["trace", id, searched],
    queryFn: ({ signal }) => fetchTrace(searched, id, signal),
    structuralSharing: false,
  });
  const names = searched.map(({ name }) => name).join(", ");

  return (
    <Await result={trace}>
      {(found) =>
        found.entries.length > 0 ? (
          <Waterfall trace={found} />
        ) : (
          <Empty icon={SearchX} title="No such trace">
            <p>
              {names ? `It was sought at all times in ${names}.` : "No dataset has a trace_id."}
            </p>
          </Empty>
        )
      }
    </Await>
  );
}

export function TracesPage(): ReactNode {
  const id = useRoute().parameters.get("id") ?? "";
  return (
    <>
      <form
        className="bar toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          changeRoute({ id: String(new FormData(event.currentTarget).get("id")).trim() });
        }}
      >
        <input
          key={id}
          className="trace-id"
          name="id"
          aria-label="Trace id"
          placeholder="Paste a trace id. No time range is needed."
          spellCheck={false}
          autoComplete="off"
          autoFocus={!id}
          defaultValue={id}
        />
        <button className="primary">Find</button>
      </form>
      <Await result={useDatasets()}>
        {(datasets) =>
          id ? <OneTrace key={id} datasets={datasets} id={id} /> : <Overview datasets={datasets} />
        }
      </Await>
    </>
  );
}
