/** What the key may see: its tenant, its datasets and their fields. */
import {
  queryOptions,
  useQuery,
  type QueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";

import { query, queryRow } from "./api";

export interface Session {
  tenant: string;
  isAdmin: boolean;
}

export interface Dataset {
  name: string;
  table: string; // quoted, for SQL
  hasTraceIds: boolean;
  hasSpans: boolean;
}

/** See sql/search/fields.sql. */
export interface Field {
  name: string;
  expression: string;
  type: string;
  path: string | null;
  role: "level" | "service" | "message" | null;
}

const FRESH_FOR = 10_000;

const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () =>
    queryRow<Session>(
      `SELECT current_schema AS tenant, pg_has_role('gobble_tenant', 'USAGE') AS "isAdmin"`,
    ),
  staleTime: Infinity,
});

const datasetsQuery = queryOptions({
  queryKey: ["datasets"],
  queryFn: () =>
    query<Dataset>(
      `SELECT name, quote_ident(name) AS "table", 'trace_id' = ANY (texts) AS "hasTraceIds",
                texts @> '{trace_id, span_id, parent_span_id}' AS "hasSpans"
         FROM gobble_search.datasets() AS name,
              LATERAL (SELECT ARRAY(SELECT attname::text FROM pg_attribute
                                    WHERE attrelid = quote_ident(name)::regclass
                                      AND atttypid = 'text'::regtype)) AS columns (texts)`,
    ),
  staleTime: FRESH_FOR,
  // A newcomer's first events appear by themselves.
  refetchInterval: ({ state }) => (state.data?.length === 0 ? 2000 : false),
});

export const useSession = (): UseQueryResult<Session> => useQuery(sessionQuery);
export const useDatasets = (): UseQueryResult<Dataset[]> => useQuery(datasetsQuery);

export function fieldsQuery(
  dataset: string,
): ReturnType<typeof queryOptions<Field[], Error, Field[], string[]>> {
  return queryOptions({
    queryKey: ["fields", dataset],
    queryFn: () => query<Field>("SELECT * FROM gobble_search.fields($1)", [dataset]),
    staleTime: FRESH_FOR,
  });
}

/** Asks at once for what every page needs, so that it arrives while the page is first drawn. */
export function prefetchCatalog(queries: QueryClient, dataset: string | null): void {
  void queries.prefetchQuery(sessionQuery);
  void queries.prefetchQuery(datasetsQuery);
  if (dataset) void queries.prefetchQuery(fieldsQuery(dataset));
}

const NO_FIELDS: Field[] = [];

/** None until they have arrived. */
export function useFields(dataset: string): Field[] {
  return useQuery(fieldsQuery(dataset)).data ?? NO_FIELDS;
}

/** A string as a literal of SQL. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
