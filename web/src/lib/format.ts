/** Times, counts and sizes as people read them. Times and durations are milliseconds. */
import { timeZone } from "./stored";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far the chosen zone is ahead of UTC at that time. */
export function zoneOffset(time: number): number {
  return timeZone.get() === "UTC" ? 0 : -new Date(time).getTimezoneOffset() * MINUTE;
}

/** Such as 2026-01-05 12:00:00.250. A time that Date cannot hold is shown as it came. */
export function formatTime(time: number | string): string {
  const instant = new Date(time).getTime();
  if (Number.isNaN(instant)) return String(time);
  return new Date(instant + zoneOffset(instant)).toISOString().replace("T", " ").slice(0, -1);
}

export function formatSecond(time: number | string): string {
  return formatTime(time).replace(/\.\d+$/, "");
}

/** To the microsecond, which Date.parse would drop. */
export function parseTime(time: string): number {
  const fraction = /\.\d+/.exec(time)?.[0] ?? "";
  return Date.parse(time.replace(fraction, "")) + Number(fraction) * SECOND;
}

const exact = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => exact.format(count);
export const formatShort = (count: number): string => short.format(count);

export function counted(count: number, noun: string, format = formatCount): string {
  return `${format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function inLargestUnit(amount: number, units: [size: number, name: string][]): string {
  const [size, name] = units.findLast(([size]) => Math.abs(amount) >= size) ?? units[0] ?? [1, ""];
  return `${rounded.format(amount / size)} ${name}`;
}

export function formatBytes(bytes: number): string {
  const names = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  return inLargestUnit(
    bytes,
    names.map((name, power) => [1024 ** power, name]),
  );
}

export function formatDuration(duration: number): string {
  return inLargestUnit(duration, [
    [1, "ms"],
    [SECOND, "s"],
    [MINUTE, "min"],
    [HOUR, "h"],
    [DAY, "d"],
  ]);
}

/** A share as a CSS length. */
export function percent(part: number, whole: number): string {
  return `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`;
}
