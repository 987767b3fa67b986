import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Radio, SearchX } from "lucide-react";
import { useMemo, type ReactNode } from "react";

import { EVENT_COLUMNS, rolesOf, type LogEvent } from "../events/event";
import { EventPanel, type FieldActions } from "../events/EventPanel";
import { query } from "../lib/api";
import { useFields, type Dataset } from "../lib/catalog";
import { formatCount } from "../lib/format";
import { changeRoute, useRoute } from "../lib/route";
import { Empty, Failure, Loading } from "../parts/notices";
import { EventList } from "./EventList";
import type { Scope } from "./scope";
import { rangeParameters, readRange } from "./timeRange";
import { MOST_EVENTS, useEvents } from "./useEvents";
import type { Tail } from "./useTail";

interface ResultsProps {
  dataset: Dataset;
  scope: Scope;
  tail: Tail;
  actions: FieldActions;
  /** The histogram, which stands above the list. */
  children: ReactNode;
}

/** The event that the address names. It is fetched only if it was not opened from a list. */
function useOpenEvent({ table }: Dataset): [LogEvent | undefined, (event?: LogEvent) => void] {
  const id = useRoute().parameters.get("event");
  const queries = useQueryClient();
  const fetched = useQuery({
    queryKey: ["event", table, id],
    queryFn: ({ signal }) =>
      query<LogEvent>(`SELECT ${EVENT_COLUMNS} FROM ${table} WHERE event_id = $1`, [id], signal),
    enabled: id !== null,
    staleTime: Infinity,
  });

  function open(event?: LogEvent): void {
    if (event) queries.setQueryData(["event", table, event.id], [event]);
    changeRoute({ event: event?.id }, true);
  }
  return [fetched.data?.[0], open];
}

function NoEvents({ isLive }: { isLive: boolean }): ReactNode {
  const { parameters } = useRoute();
  if (isLive) return <Empty icon={Radio} title="Waiting for events" />;
  return (
    <Empty icon={SearchX} title="No events match">
      {parameters.has("q") && (
        <p>
          Words are sought in the message, if events have one. <code>raw:word</code> looks in every
          field.
        </p>
      )}
      {readRange(parameters) !== "all" && (
        <button onClick={() => changeRoute(rangeParameters("all"))}>Search all time</button>
      )}
    </Empty>
  );
}

export function Results({ dataset, scope, tail, actions, children }: ResultsProps): ReactNode {
  const fields = useFields(dataset.name);
  const roles = useMemo(() => rolesOf(fields), [fields]);
  // As one string, so that rows are drawn again only if the columns themselves change.
  const names = useRoute().parameters.getAll("column").join("\n");
  const columns = useMemo(
    () => names.split("\n").flatMap((name) => fields.find((one) => one.name === name) ?? []),
    [names, fields],
  );

  const { events: found, error, isStale, loadMore } = useEvents(scope);
  const events = useMemo(() => {
    if (!found || tail.events.length === 0) return found;
    const arrived = new Set(tail.events.map(({ id }) => id));
    return [...tail.events, ...found.filter(({ id }) => !arrived.has(id))];
  }, [found, tail.events]);
  const [openEvent, open] = useOpenEvent(dataset);
  const failure = error ?? tail.error;

  return (
    <>
      <div className="results" aria-busy={isStale}>
        {children}
        {failure && <Failure error={failure} />}
        {!events && !error && <Loading />}
        {events?.length === 0 && <NoEvents isLive={tail.startedAt > 0} />}
        {events && events.length > 0 && (
          <EventList
            {...{ events, roles, columns, open, loadMore }}
            openId={openEvent?.id}
            removeColumn={actions.toggleColumn}
          />
        )}
        {tail.isOverrun && (
          <p className="note">
            More events arrive than can be shown. Narrow the search, or use <code>gobble tail</code>
            .
          </p>
        )}
        {found?.length === MOST_EVENTS && (
          <p className="note">
            These are the newest {formatCount(MOST_EVENTS)}. Zoom in for earlier ones.
          </p>
        )}
      </div>
      {openEvent && (
        <EventPanel dataset={dataset} event={openEvent} actions={actions} open={open} />
      )}
    </>
  );
}
