/** What stands in for content that is on its way, absent or broken. */
import "./notices.css";

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, LoaderCircle, type LucideIcon } from "lucide-react";
import { Component, type ReactNode } from "react";

import { ApiError } from "../lib/api";

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <LoaderCircle />
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  return (
    <div className="failure" role="alert">
      <CircleAlert />
      <div>
        <strong>{error.message.replace(/^[a-z]+ /, (word) => capitalized(word))}</strong>
        {error instanceof ApiError && error.hint && <p>{withCode(error.hint)}</p>}
      </div>
      {retry && <button onClick={() => retry()}>Try again</button>}
    </div>
  );
}

/** Hints put commands between backticks. */
function withCode(hint: string): ReactNode {
  return hint.split("`").map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
}

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function NoDatasets(): ReactNode {
  return (
    <Empty icon={Inbox} title="No events yet">
      <p>Send some, and they will appear here. No schema is needed.</p>
      <pre>{`gobble ingest app events.ndjson

eval "$(gobble env)"
curl "$GOBBLE_URL/v1/datasets/app/events" \\
     -H "Authorization: Bearer $GOBBLE_KEY" \\
     -d '{"level": "info", "message": "hello"}'`}</pre>
    </Empty>
  );
}

interface AwaitProps<Data> {
  result: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data once it has some. */
export function Await<Data>({ result, children }: AwaitProps<Data>): ReactNode {
  if (result.error) return <Failure error={result.error} retry={result.refetch} />;
  return result.data === undefined ? <Loading /> : children(result.data);
}

/** Without this, React would blank the whole console for a fault in one page. */
export class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
