import "./sql.css";

import { useQuery } from "@tanstack/react-query";
import { Download, Play, Square, SquareTerminal, Table } from "lucide-react";
import { useState, type ReactNode } from "react";

import { query } from "../lib/api";
import { useDatasets, type Dataset } from "../lib/catalog";
import { counted, formatDuration } from "../lib/format";
import { changeRoute, useRoute } from "../lib/route";
import { lastDataset } from "../lib/stored";
import { Choice } from "../parts/buttons";
import { Await, Empty, Failure, Loading } from "../parts/notices";
import { download } from "./download";
import { Editor } from "./Editor";
import { Funnel } from "./Funnel";
import { ResultChart } from "./ResultChart";
import { ResultTable } from "./ResultTable";
import { useRun, type Run } from "./useRun";

const VIEWS = ["Table", "Chart"] as const;
type View = (typeof VIEWS)[number];

const NO_SCHEMA = {};

function useSchema(): Record<string, string[]> {
  const schema = useQuery({
    queryKey: ["schema"],
    queryFn: async () => {
      const tables = await query<{ name: string; columns: string[] }>(
        `SELECT name, ARRAY(SELECT c.name FROM gobble_search.columns(quote_ident(d.name)::regclass) AS c)
                  AS columns
         FROM gobble_search.datasets() AS d (name)`,
      );
      return Object.fromEntries(tables.map(({ name, columns }) => [name, columns]));
    },
  });
  return schema.data ?? NO_SCHEMA;
}

function example(datasets: Dataset[]): string {
  const dataset = datasets.find(({ name }) => name === lastDataset.get()) ?? datasets[0];
  if (!dataset) return "SELECT now()";
  return `SELECT date_trunc('hour', event_time) AS hour, count(*)
FROM ${dataset.table}
WHERE event_time > now() - interval '7 days'
GROUP BY 1 ORDER BY 1`;
}

function describe({ state, rows, duration }: Run): string {
  const count = counted(rows.length, "row");
  return {
    running: `Running… ${rows.length > 0 ? count : ""}`,
    done: `${count} in ${formatDuration(duration)}`,
    cut: `Stopped at ${count}. For more, use gobble sql.`,
    canceled: `Canceled after ${formatDuration(duration)}`,
    failed: "",
  }[state];
}

/** Whether it begins as a query does, after any comments. */
function isQuery(sql: string): boolean {
  return /^[\s(]*(select|with|table)\b/i.test(sql.replace(/--.*|\/\*[^]*?\*\//g, " "));
}

function Outcome({ run, view }: { run: Run; view: View }): ReactNode {
  if (run.error) return <Failure error={run.error} />;
  if (run.rows.length === 0) {
    if (run.state === "running") return <Loading />;
    return <Empty icon={Table} title={run.state === "done" ? "No rows" : "Canceled"} />;
  }
  return view === "Table" ? <ResultTable rows={run.rows} /> : <ResultChart rows={run.rows} />;
}

/** What is in the editor. It outlasts the page, for coming back from another. */
let draft: string | undefined;

// A link fills the editor, but never runs its statement: that could be anyone's DELETE.
function Workbench({ datasets }: { datasets: Dataset[] }): ReactNode {
  const linked = useRoute().parameters.get("query");
  const [given, setGiven] = useState({ linked, text: linked ?? draft ?? example(datasets) });
  if (given.linked !== linked) setGiven({ linked, text: linked ?? draft ?? "" });

  const schema = useSchema();
  const [view, setView] = useState<View>("Table");
  const { run, start, cancel } = useRun();
  const hasResult = run?.state === "done" || run?.state === "cut";

  function submit(): void {
    if (!draft?.trim()) return;
    changeRoute({ query: draft });
    start(draft);
  }

  return (
    <div className="workbench">
      <Editor given={given} schema={schema} change={(text) => (draft = text)} run={submit} />
      <div className="bar toolbar">
        {run?.state === "running" ? (
          <button onClick={cancel}>
            <Square /> Cancel
          </button>
        ) : (
          <button className="primary" onClick={submit}>
            <Play /> Run
          </button>
        )}
        <span className="muted status" role="status">
          {run && describe(run)}
        </span>
        <Choice label="View of the result" options={VIEWS} chosen={view} choose={setView} />
        {(["csv", "ndjson"] as const).map((format) => (
          <button
            key={format}
            disabled={!hasResult || run.rows.length === 0}
            onClick={() => download(run?.rows ?? [], format)}
          >
            <Download aria-label="Download" /> {format.toUpperCase()}
          </button>
        ))}
      </div>
      <div className="panes" key={run?.startedAt}>
        <div className="outcome">
          {run ? (
            <Outcome run={run} view={view} />
          ) : (
            <Empty icon={SquareTerminal} title="Each dataset is a PostgreSQL table">
              <p>
                <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs the statement, and <kbd>Ctrl</kbd>{" "}
                <kbd>Space</kbd> completes a name.
              </p>
            </Empty>
          )}
        </div>
        {hasResult && isQuery(run.sql) && <Funnel run={run} />}
      </div>
    </div>
  );
}

export default function SqlPage(): ReactNode {
  return <Await result={useDatasets()}>{(datasets) => <Workbench datasets={datasets} />}</Await>;
}
