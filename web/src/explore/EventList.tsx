import { useVirtualizer } from "@tanstack/react-virtual";
import { X } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from "react";

import type { LogEvent, Roles } from "../events/event";
import { EventLine } from "../events/EventLine";
import type { Field } from "../lib/catalog";
import { IconButton } from "../parts/buttons";

const ROW_HEIGHT = 26;
const rowHeight = (): number => ROW_HEIGHT;

/** How near the end the next page is asked for. */
const ROWS_AHEAD = 30;

const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

interface EventListProps {
  events: LogEvent[];
  roles: Roles;
  columns: Field[];
  openId?: string;
  open: (event: LogEvent | undefined) => void;
  removeColumn: (name: string) => void;
  loadMore?: () => unknown;
}

function Headings({ roles, columns, removeColumn }: EventListProps): ReactNode {
  return (
    <div className="event-line headings">
      <span className="time">Time</span>
      {roles.level.length > 0 && <span className="level">Level</span>}
      {roles.service.length > 0 && <span className="service">Service</span>}
      {columns.map(({ name }) => (
        <span key={name} className="column">
          <span>{name}</span>
          <IconButton label={`Remove ${name}`} icon={X} onClick={() => removeColumn(name)} />
        </span>
      ))}
      <span className="summary">Event</span>
    </div>
  );
}

/** Only the rows in view exist, however many events are loaded. */
export function EventList(props: EventListProps): ReactNode {
  const { events, roles, columns, openId, open, loadMore } = props;
  const list = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: events.length,
    getScrollElement: () => list.current,
    estimateSize: rowHeight,
    overscan: 4,
  });
  const rows = virtualizer.getVirtualItems();

  const isNearEnd = (rows.at(-1)?.index ?? 0) >= events.length - ROWS_AHEAD;
  useEffect(() => {
    if (isNearEnd) loadMore?.();
  }, [isNearEnd, loadMore]);

  // Whoever has scrolled down keeps their place as live events come in. A new search starts over.
  const first = useRef(events[0]);
  useLayoutEffect(() => {
    const added = events.indexOf(first.current as LogEvent);
    const element = list.current as HTMLDivElement;
    if (added < 0) element.scrollTop = 0;
    else if (added > 0 && element.scrollTop > 0) element.scrollTop += added * ROW_HEIGHT;
    first.current = events[0];
  }, [events]);

  function press(event: KeyboardEvent): void {
    const present = events.findIndex(({ id }) => id === openId);
    const move = event.key === "Enter" ? 0 : MOVES[event.key];
    if (move === undefined) return;

    event.preventDefault();
    const next = present < 0 ? (virtualizer.range?.startIndex ?? 0) : present + move;
    if (!events[next]) return;
    open(events[next]);
    virtualizer.scrollToIndex(next);
  }

  return (
    <>
      <Headings {...props} />
      <div
        ref={list}
        className="scrolls event-list"
        role="listbox"
        aria-label="Events"
        aria-activedescendant={openId && `event-${openId}`}
        tabIndex={0}
        onKeyDown={press}
      >
        <div className="virtual" style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ index, start }) => {
            const event = events[index] as LogEvent;
            return (
              <div
                key={event.id}
                id={`event-${event.id}`}
                className="event-line"
                style={{ top: start }}
                role="option"
                aria-selected={event.id === openId}
                aria-posinset={index + 1}
                aria-setsize={events.length}
                onClick={() => open(event.id === openId ? undefined : event)}
              >
                <EventLine event={event} roles={roles} columns={columns} />
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
