import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";

import { beyond, EVENT_COLUMNS, NEWEST_FIRST, type LogEvent } from "../events/event";
import { query } from "../lib/api";
import type { Scope } from "./scope";

export const MOST_EVENTS = 100_000;
const FIRST_PAGE = 100;
const LARGEST_PAGE = 10_000;

interface Page {
  size: number;
  after?: LogEvent;
}

export interface Events {
  events?: LogEvent[];
  error: Error | null;
  isStale: boolean;
  /** Absent while a page is on its way, and once there are no more. */
  loadMore?: () => unknown;
}

/** Pages grow, so that the first is quick and a long scroll takes few. */
function nextPage(last: LogEvent[], pages: LogEvent[][], asked: Page): Page | undefined {
  const loaded = pages.reduce((sum, page) => sum + page.length, 0);
  const size = Math.min(2 * asked.size, LARGEST_PAGE, MOST_EVENTS - loaded);
  return last.length === asked.size && size > 0 ? { size, after: last.at(-1) } : undefined;
}

/** The scope's events, newest first. */
export function useEvents(scope: Scope): Events {
  const result = useInfiniteQuery({
    queryKey: ["events", scope],
    queryFn: ({ pageParam: { size, after }, signal }) =>
      query<LogEvent>(
        `SELECT ${EVENT_COLUMNS} FROM ${scope.table}
         WHERE ${scope.where} ${after ? `AND ${beyond("<", after)}` : ""}
         ${NEWEST_FIRST} LIMIT ${size}`,
        [],
        signal,
      ),
    initialPageParam: { size: FIRST_PAGE } as Page,
    getNextPageParam: nextPage,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });

  const { data, error, hasNextPage, isFetching, isPlaceholderData, fetchNextPage } = result;
  return {
    events: useMemo(() => data?.pages.flat(), [data]),
    error,
    isStale: isPlaceholderData,
    loadMore: hasNextPage && !isFetching && !error ? fetchNextPage : undefined,
  };
}
