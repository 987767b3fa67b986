import { useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";

import { query } from "../lib/api";
import { literal, useFields, type Dataset, type Field } from "../lib/catalog";
import { leaves } from "../lib/json";
import { Await } from "../parts/notices";
import { beyond, EVENT_COLUMNS, NEWEST_FIRST, rolesOf, valueAt, type LogEvent } from "./event";
import { EventLine } from "./EventLine";

const ON_EACH_SIDE = 12;

interface NeighboursProps {
  dataset: Dataset;
  event: LogEvent;
  open: (event: LogEvent) => void;
}

async function fetchAround(
  table: string,
  event: LogEvent,
  condition: string,
  signal: AbortSignal,
): Promise<LogEvent[]> {
  const side = (direction: "<" | ">", order: string): Promise<LogEvent[]> =>
    query<LogEvent>(
      `SELECT ${EVENT_COLUMNS} FROM ${table} WHERE ${condition} AND ${beyond(direction, event)}
       ${order} LIMIT ${ON_EACH_SIDE}`,
      [],
      signal,
    );
  const [after, before] = await Promise.all([
    side(">", "ORDER BY event_time, event_id"),
    side("<", NEWEST_FIRST),
  ]);
  return [...after.reverse(), event, ...before];
}

function isTextColumn({ type, role, expression }: Field): boolean {
  return type === "text" && role !== "message" && !expression.startsWith("raw ");
}

/** What happened just before and after an event, whatever the search was. */
export function Neighbours({ dataset, event, open }: NeighboursProps): ReactNode {
  const fields = useFields(dataset.name);
  const roles = useMemo(() => rolesOf(fields), [fields]);
  const [sharedName, setSharedName] = useState("");

  const found = leaves(event.raw);
  const choices = fields.filter((one) => isTextColumn(one) && valueAt(found, one.path));
  const shared = choices.find(({ name }) => name === sharedName);
  const condition = shared
    ? `${shared.expression} = ${literal(valueAt(found, shared.path) ?? "")}`
    : "true";
  const around = useQuery({
    queryKey: ["neighbours", dataset.name, event.id, condition],
    queryFn: ({ signal }) => fetchAround(dataset.table, event, condition, signal),
  });

  return (
    <div className="neighbours">
      <select
        aria-label="Which neighbours"
        value={sharedName}
        onChange={({ target }) => setSharedName(target.value)}
      >
        <option value="">All events</option>
        {choices.map(({ name }) => (
          <option key={name} value={name}>
            With the same {name}
          </option>
        ))}
      </select>
      <Await result={around}>
        {(events) =>
          events.map((one) => (
            <button
              key={one.id}
              className="event-line"
              aria-current={one.id === event.id}
              onClick={() => open(one)}
            >
              <EventLine event={one} roles={roles} />
            </button>
          ))
        }
      </Await>
    </div>
  );
}
