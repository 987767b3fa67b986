/** The console's one way to the instance: POST /v1/sql, with exactly the rights of its key. */
import { apiKey } from "./stored";

// In place of a status of HTTP.
const UNREACHABLE = 0;
const FAILED_LATE = 1;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && [UNREACHABLE, 502, 503].includes(error.status);
}

export function isRefusedKey(error: unknown): boolean {
  return error instanceof ApiError && [401, 403].includes(error.status);
}

/** The gateway's own words, if that is what the text holds. */
function failure(text: string, status: number, fallback: string): ApiError {
  if (!/^\{"error":.*\}\s*$/.test(text)) {
    return new ApiError(fallback, status, "`gobble status` shows whether the instance is well.");
  }
  const { error, hint } = JSON.parse(text) as { error: string; hint?: string };
  return new ApiError(error, status, hint);
}

async function post(sql: string, params: unknown[], signal?: AbortSignal): Promise<Response> {
  const response = await fetch("v1/sql?late_error=marked", {
    method: "POST",
    headers: { Authorization: `Bearer ${apiKey.get()}`, "Content-Type": "application/json" },
    body: JSON.stringify({ query: sql, params }),
    // Otherwise a refused key would bring up the browser's own password dialog.
    credentials: "omit",
    signal,
  }).catch(() => {
    signal?.throwIfAborted();
    throw failure("", UNREACHABLE, "the gateway cannot be reached");
  });

  if (response.ok) return response;
  throw failure(await response.text(), response.status, `the reply was HTTP ${response.status}`);
}

/** Yields the rows as they arrive, each as its JSON. Leaving early cancels the query. */
export async function* streamRows(
  sql: string,
  params: unknown[],
  signal?: AbortSignal,
): AsyncGenerator<string[]> {
  const { body } = await post(sql, params, signal);
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();

  const read = (): Promise<ReadableStreamReadResult<string>> =>
    reader.read().catch(() => {
      signal?.throwIfAborted();
      throw failure("", UNREACHABLE, "the reply was cut short");
    });

  let unfinished = "";
  let hasFailed = false;
  try {
    for (let piece = await read(); !piece.done; piece = await read()) {
      const lines = piece.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";

      // An error that comes after some rows follows an empty line.
      hasFailed ||= lines.includes("");
      const last = lines.at(-1);
      if (hasFailed && last) throw failure(last, FAILED_LATE, "the query failed");
      if (!hasFailed) yield lines;
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

export async function query<Row>(
  sql: string,
  params: unknown[] = [],
  signal?: AbortSignal,
): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const lines of streamRows(sql, params, signal)) {
    for (const line of lines) rows.push(JSON.parse(line) as Row);
  }
  return rows;
}

/** For a statement that always gives one row. */
export async function queryRow<Row>(
  sql: string,
  params: unknown[] = [],
  signal?: AbortSignal,
): Promise<Row> {
  return (await query<Row>(sql, params, signal))[0] as Row;
}
