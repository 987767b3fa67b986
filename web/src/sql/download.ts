import { kindOf, members, textOf } from "../lib/json";

/** A spreadsheet would run text that begins like a formula, so that gets an apostrophe. */
function csvText(text: string): string {
  const harmless = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /^$|[",;\t\r\n]/.test(harmless) ? `"${harmless.replaceAll('"', '""')}"` : harmless;
}

function csvCell(json: string): string {
  if (json === "null") return "";
  return kindOf(json) === "number" ? json : csvText(textOf(json));
}

function csvLines(rows: string[]): string[] {
  const names = members(rows[0] ?? "{}").map(([name]) => csvText(name));
  const cells = rows.map((row) => members(row).map(([, json]) => csvCell(json)));
  return [names, ...cells].map((line) => line.join(","));
}

export function download(rows: string[], format: "csv" | "ndjson"): void {
  const lines = format === "csv" ? csvLines(rows) : rows;
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob(lines.map((line) => `${line}\n`)));
  anchor.download = `query.${format}`;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}
