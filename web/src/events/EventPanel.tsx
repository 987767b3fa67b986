import { Columns3, GitFork, X, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useMemo, useState, type ReactNode } from "react";

import { useFields, type Dataset, type Field } from "../lib/catalog";
import { formatTime } from "../lib/format";
import { indented, kindOf, leaves, textOf, type Leaf } from "../lib/json";
import { link } from "../lib/route";
import { Choice, CopyButton, IconButton } from "../parts/buttons";
import { valueAt, type LogEvent } from "./event";
import { Neighbours } from "./Neighbours";
import { equalityTerm } from "./terms";

/** What can be done with a field, on a page that has a search. */
export interface FieldActions {
  addTerm: (term: string) => void;
  toggleColumn: (name: string) => void;
}

interface EventPanelProps {
  dataset: Dataset;
  event: LogEvent;
  actions?: FieldActions;
  open: (event: LogEvent | undefined) => void;
}

export function FilterButtons(props: {
  field: string;
  value: string;
  addTerm: FieldActions["addTerm"];
}): ReactNode {
  const { field, value, addTerm } = props;
  const term = equalityTerm(field, value);
  return (
    <>
      <IconButton label={`Only ${term}`} icon={ZoomIn} onClick={() => addTerm(term)} />
      <IconButton label={`Without ${term}`} icon={ZoomOut} onClick={() => addTerm(`-${term}`)} />
    </>
  );
}

const LONGEST_FILTER = 1000;

function LeafRow(props: { leaf: Leaf; field?: Field; actions?: FieldActions }): ReactNode {
  const { leaf, field, actions } = props;
  const text = textOf(leaf.json);
  const name = field?.name ?? leaf.name;
  const kind = kindOf(leaf.json);
  const canFilter = kind !== "container" && leaf.json !== "null" && text.length < LONGEST_FILTER;

  return (
    <div className="reveals">
      <dt>{leaf.name}</dt>
      <dd className={kind}>{text}</dd>
      <dd className="revealed">
        {actions && canFilter && <FilterButtons field={name} value={text} {...actions} />}
        {actions && field && (
          <IconButton
            label={`Column for ${name}`}
            icon={Columns3}
            onClick={() => actions.toggleColumn(name)}
          />
        )}
        <CopyButton label={`Copy ${name}`} text={text} />
      </dd>
    </div>
  );
}

const VIEWS = ["Fields", "JSON", "Neighbours"] as const;

/** One event in full, beside the list that it was opened from. */
export function EventPanel({ dataset, event, actions, open }: EventPanelProps): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Fields");
  const fields = useFields(dataset.name);
  const byPath = useMemo(() => new Map(fields.map((field) => [field.path, field])), [fields]);
  const found = useMemo(
    () => leaves(event.raw).sort((a, b) => a.name.localeCompare(b.name)),
    [event],
  );
  const traceId = dataset.hasTraceIds && valueAt(found, "/trace_id");

  useEffect(() => {
    const close = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (key === "Escape" && !defaultPrevented) open(undefined);
    };
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [open]);

  return (
    <aside className="event-panel" aria-label="Event">
      <header className="bar">
        <h2>{formatTime(event.time)}</h2>
        <CopyButton label="Copy the event" text={event.raw} />
        <IconButton label="Close the event" icon={X} onClick={() => open(undefined)} />
      </header>
      <div className="bar">
        <Choice label="View of the event" options={VIEWS} chosen={view} choose={setView} />
        {traceId && actions && (
          <a className="button" href={link("traces", { id: traceId })}>
            <GitFork /> View trace
          </a>
        )}
      </div>
      <div className="scrolls">
        {view === "Fields" && (
          <dl>
            {found.map((leaf) => (
              <LeafRow
                key={leaf.path}
                leaf={leaf}
                field={byPath.get(leaf.path)}
                actions={actions}
              />
            ))}
          </dl>
        )}
        {view === "JSON" && <pre>{indented(event.raw)}</pre>}
        {view === "Neighbours" && <Neighbours dataset={dataset} event={event} open={open} />}
      </div>
    </aside>
  );
}
