import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight, Columns3 } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";

import { FilterButtons, type FieldActions } from "../events/EventPanel";
import { query } from "../lib/api";
import type { Field } from "../lib/catalog";
import { formatCount, formatShort, percent } from "../lib/format";
import { IconButton } from "../parts/buttons";
import { Await } from "../parts/notices";
import type { Scope } from "./scope";

const MOST_VALUES = 6;
const MOST_FIELDS = 50;

interface FieldProps {
  field: Field;
  scope: Scope;
  actions: FieldActions;
}

function TopValues({ field, scope, actions }: FieldProps): ReactNode {
  const top = useQuery({
    queryKey: ["top values", scope, field.expression],
    queryFn: ({ signal }) =>
      query<{ value: string; count: number }>(
        `SELECT value::text, count FROM (
           SELECT ${field.expression} AS value, count(*) FROM ${scope.table}
           WHERE ${scope.where} AND ${field.expression} IS NOT NULL
           GROUP BY 1 ORDER BY 2 DESC LIMIT ${MOST_VALUES}) AS top`,
        [],
        signal,
      ),
    placeholderData: keepPreviousData,
  });

  return (
    <Await result={top}>
      {(values) => (
        <ul aria-label={`Top values of ${field.name}`} aria-busy={top.isFetching}>
          {values.length === 0 && <li className="muted">In none of these events</li>}
          {values.map(({ value, count }) => (
            <li key={value} className="reveals">
              <i style={{ width: percent(count, values[0]?.count ?? 0) }} />
              <span title={value}>{value || '""'}</span>
              <small title={formatCount(count)}>{formatShort(count)}</small>
              <span className="revealed">
                <FilterButtons field={field.name} value={value} {...actions} />
              </span>
            </li>
          ))}
        </ul>
      )}
    </Await>
  );
}

function FieldItem(props: FieldProps): ReactNode {
  const { name, role } = props.field;
  const [isOpen, setOpen] = useState(role === "level" || role === "service");
  return (
    <li>
      <div className="reveals">
        <button className="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <span title={name}>{name}</span>
        </button>
        <span className="revealed">
          <IconButton
            label={`Column for ${name}`}
            icon={Columns3}
            onClick={() => props.actions.toggleColumn(name)}
          />
        </span>
      </div>
      {isOpen && <TopValues {...props} />}
    </li>
  );
}

const RANKS = { level: 0, service: 1, message: 2 };
const rank = ({ role }: Field): number => RANKS[role ?? "message"];

export function FieldList(props: { fields: Field[] } & Omit<FieldProps, "field">): ReactNode {
  const [filter, setFilter] = useState("");
  const matching = useMemo(
    () =>
      props.fields
        .filter(({ path, type }) => path && type !== "jsonb")
        .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
        .sort((a, b) => rank(a) - rank(b)),
    [props.fields, filter],
  );

  return (
    <aside className="field-list" aria-label="Fields">
      <input
        type="search"
        aria-label="Find a field"
        placeholder="Find a field"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <ul className="scrolls">
        {matching.slice(0, MOST_FIELDS).map((field) => (
          <FieldItem
            key={field.expression}
            field={field}
            scope={props.scope}
            actions={props.actions}
          />
        ))}
        {matching.length > MOST_FIELDS && (
          <li className="muted more">and {formatCount(matching.length - MOST_FIELDS)} more</li>
        )}
      </ul>
    </aside>
  );
}
