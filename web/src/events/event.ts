/** Events as the console fetches them, and what it makes of their fields. */
import type { Field } from "../lib/catalog";
import { textOf, type Leaf } from "../lib/json";

export interface LogEvent {
  id: string;
  time: string;
  raw: string; // JSON, which is only read once the event is on screen
}

export const EVENT_COLUMNS = "event_id::text AS id, event_time AS time, raw::text AS raw";
export const NEWEST_FIRST = "ORDER BY event_time DESC, event_id DESC";

/** A condition for the events on one side of this one. The time alone is what prunes. */
export function beyond(side: "<" | ">", { time, id }: LogEvent): string {
  return `event_time ${side}= '${time}' AND (event_time ${side} '${time}' OR event_id ${side} ${id})`;
}

export type Tone = "error" | "warning" | "plain";

export function toneOf(level: string | null | undefined): Tone {
  if (/^(err|fatal|crit|alert|emerg|panic|severe)/i.test(level ?? "")) return "error";
  return /^warn/i.test(level ?? "") ? "warning" : "plain";
}

export function valueAt(found: Leaf[], path: string | null | undefined): string | undefined {
  const leaf = found.find((one) => one.path === path);
  return leaf && leaf.json !== "null" ? textOf(leaf.json) : undefined;
}

/** The paths of the fields that sum an event up. */
export type Roles = Record<NonNullable<Field["role"]>, string[]>;

export function rolesOf(fields: Field[]): Roles {
  const roles: Roles = { level: [], service: [], message: [] };
  for (const { role, path } of fields) if (role && path) roles[role].push(path);
  return roles;
}

export function firstValue(found: Leaf[], paths: string[]): string | undefined {
  return paths.map((path) => valueAt(found, path)).find((value) => value !== undefined);
}
