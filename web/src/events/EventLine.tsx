import "./events.css";

import { memo, type ReactNode } from "react";

import type { Field } from "../lib/catalog";
import { formatTime } from "../lib/format";
import { leaves, textOf, type Leaf } from "../lib/json";
import { firstValue, toneOf, valueAt, type LogEvent, type Roles } from "./event";

/** More than fills a line. */
const MOST_CHARACTERS = 280;

interface EventLineProps {
  event: LogEvent;
  roles: Roles;
  columns?: Field[];
}

/** One run of text, as an element for each pair would make scrolling several times dearer. */
function pairsOf(found: Leaf[]): string {
  let line = "";
  for (const { name, json } of found) {
    if (line.length > MOST_CHARACTERS) break;
    line += `${name}=${textOf(json)}\u00a0 `;
  }
  return line.slice(0, MOST_CHARACTERS);
}

/** An event's cells on one line: what sums it up, and then as many other fields as fit. */
export const EventLine = memo(function EventLine(props: EventLineProps): ReactNode {
  const { event, roles, columns = [] } = props;
  const found = leaves(event.raw);
  const level = firstValue(found, roles.level);
  const message = firstValue(found, roles.message);

  const shown = [...Object.values(roles).flat(), ...columns.map((column) => column.path)];
  const others = found.filter(
    ({ path }) => !shown.includes(path) && !/^\/@?time(stamp)?$/.test(path),
  );

  return (
    <>
      <time dateTime={event.time}>{formatTime(event.time)}</time>
      {roles.level.length > 0 && <span className={`level ${toneOf(level)}`}>{level}</span>}
      {roles.service.length > 0 && (
        <span className="service">{firstValue(found, roles.service)}</span>
      )}
      {columns.map(({ name, path }) => (
        <span key={name} className="column">
          {valueAt(found, path)?.slice(0, MOST_CHARACTERS)}
        </span>
      ))}
      <span className={message === undefined ? "summary" : "summary has-message"}>
        {message !== undefined && (
          <span className="message">{message.slice(0, MOST_CHARACTERS)}</span>
        )}
        {pairsOf(others)}
      </span>
    </>
  );
});
