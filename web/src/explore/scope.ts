/** The events that a search and a time range select, which every part of Explore queries. */
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { queryRow } from "../lib/api";
import type { Dataset } from "../lib/catalog";
import { resolveRange, type Span, type TimeRange } from "./timeRange";

export interface Scope extends Span {
  table: string;
  where: string;
  /** Differs from one run of the same search to the next. */
  resolvedAt: number;
}

export async function translate(
  dataset: Dataset,
  search: string,
  signal: AbortSignal,
): Promise<string> {
  if (!search) return "true";
  const sql = "SELECT gobble_search.condition($1, $2)";
  return (await queryRow<{ condition: string }>(sql, [dataset.name, search], signal)).condition;
}

/** A new value of `run` resolves it again. */
export function useScope(
  dataset: Dataset,
  search: string,
  range: TimeRange,
  run: string,
): UseQueryResult<Scope> {
  return useQuery({
    queryKey: ["scope", dataset.name, search, range, run],
    queryFn: async ({ signal }) => {
      const [{ from, to, condition }, searched] = await Promise.all([
        resolveRange(dataset.table, range, signal),
        translate(dataset, search, signal),
      ]);
      const where = [condition, searched].filter((part) => part !== "true").join(" AND ");
      return { table: dataset.table, where: where || "true", from, to, resolvedAt: Date.now() };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
