/** Recommendations, and the actions that came of them. See sql/optimizer. */
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Lightbulb, Undo2 } from "lucide-react";
import { useEffect, type ReactNode } from "react";

import { query, queryRow } from "../lib/api";
import { counted, formatBytes } from "../lib/format";
import { Await, Failure } from "../parts/notices";

const BUSY_INTERVAL = 500;
const IDLE_INTERVAL = 10_000;
const MOST_ACTIONS = 20;

interface Evidence {
  query: string;
  runs: number;
  bytes_read: number;
  predicted_bytes: number;
}

interface Action {
  id: number;
  kind: string;
  summary: string;
  state: "recommended" | "applying" | "applied" | "withdrawn" | "rolling back" | "rolled back";
  evidence: Evidence[];
  progress?: number;
  error?: string | null;
  measured?: { bytes_read?: number; bytes_before?: number } | null;
  end_reason?: string | null;
}

interface Listing {
  is_pending: boolean;
  verdict: string | null;
  error: string | null;
  keeper_is_running: boolean;
  actions: Action[];
}

const LISTING = `
  SELECT *, to_jsonb(
           ARRAY(SELECT to_jsonb(r) || '{"state": "recommended"}' FROM gobble.recommendations r
                 WHERE dataset = $1 ORDER BY id) ||
           ARRAY(SELECT to_jsonb(a) FROM gobble.actions a WHERE dataset = $1
                 ORDER BY state IN ('rolled back', 'withdrawn'), applied_at DESC
                 LIMIT ${MOST_ACTIONS})) AS actions
  FROM gobble.advice_progress($1)`;

const isUnderWay = ({ state }: Action): boolean => state === "applying" || state === "rolling back";
const isInForce = ({ state }: Action): boolean => state === "applying" || state === "applied";

function Queries({ evidence }: { evidence: Evidence[] }): ReactNode {
  return (
    <details>
      <summary>The queries that it is for</summary>
      {evidence.map((one, place) => (
        <p key={place}>
          <code>{one.query}</code>
          <small>
            {counted(one.runs, "run")} · each read {formatBytes(one.bytes_read)} · expected to read{" "}
            {formatBytes(one.predicted_bytes)}
          </small>
        </p>
      ))}
    </details>
  );
}

function Outcome({ action }: { action: Action }): ReactNode {
  const { bytes_read: after, bytes_before: before } = action.measured ?? {};
  if (isUnderWay(action)) return <progress aria-label="Rewritten" value={action.progress} />;
  if (action.end_reason) return <small>It was undone because {action.end_reason}.</small>;
  if (after === undefined || before === undefined) return null;
  return (
    <small>
      Measured since: its queries read {formatBytes(after)}, and before it {formatBytes(before)}.
    </small>
  );
}

type Call = [name: "request_advice", dataset: string] | [name: "apply" | "rollback", id: number];

/** `call` is absent while another is under way. */
function ActionItem({ action, call }: { action: Action; call?: (call: Call) => void }): ReactNode {
  const { id, kind, state } = action;
  return (
    <li>
      <div>
        <h3>
          {kind} <span className={isInForce(action) ? "badge good" : "badge"}>{state}</span>
        </h3>
        <p>{action.summary}</p>
        {action.evidence.length > 0 && <Queries evidence={action.evidence} />}
        <Outcome action={action} />
        {action.error && <p className="error">{action.error}</p>}
      </div>
      {state === "recommended" && (
        <button className="primary" disabled={!call} onClick={() => call?.(["apply", id])}>
          Apply
        </button>
      )}
      {isInForce(action) && (
        <button disabled={!call} onClick={() => call?.(["rollback", id])}>
          <Undo2 /> Roll back
        </button>
      )}
    </li>
  );
}

function statusOf({ is_pending, keeper_is_running, verdict }: Listing): string {
  if (!keeper_is_running) return "No keeper is running, so nothing will be studied or rewritten.";
  if (is_pending) return "Trying other layouts on a sample of the events…";
  return verdict ?? "Advice comes from the queries that this dataset gets, once there are enough.";
}

export function Advice({ dataset }: { dataset: string }): ReactNode {
  const queries = useQueryClient();
  const listing = useQuery({
    queryKey: ["advice", dataset],
    queryFn: () => queryRow<Listing>(LISTING, [dataset]),
    refetchInterval: ({ state: { data } }) =>
      data?.is_pending || data?.actions.some(isUnderWay) ? BUSY_INTERVAL : IDLE_INTERVAL,
  });
  const change = useMutation({
    mutationFn: ([name, argument]: Call) => query(`SELECT gobble.${name}($1)`, [argument]),
    onSettled: () => listing.refetch(),
  });
  const call = change.isPending ? undefined : change.mutate;

  // Each step of an action changes what the rest of the page shows.
  const states = listing.data?.actions.map(({ state }) => state).join();
  useEffect(() => {
    void queries.invalidateQueries({ queryKey: ["storage"] }, { cancelRefetch: false });
  }, [queries, states]);

  return (
    <section className="card advice" aria-label="Advice">
      <header className="bar">
        <h2>Advice</h2>
        <button
          disabled={!call || listing.data?.is_pending}
          onClick={() => call?.(["request_advice", dataset])}
        >
          <Lightbulb /> Advise now
        </button>
      </header>
      {change.error && <Failure error={change.error} />}
      <Await result={listing}>
        {(found) => (
          <>
            <p className="muted" role="status">
              {statusOf(found)}
            </p>
            {found.error && <Failure error={new Error(found.error)} />}
            <ul hidden={found.actions.length === 0}>
              {found.actions.map((action) => (
                <ActionItem key={action.id} action={action} call={call} />
              ))}
            </ul>
          </>
        )}
      </Await>
    </section>
  );
}
