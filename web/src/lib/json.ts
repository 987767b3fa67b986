/**
 * Reading valid JSON without JSON.parse, which would round large numbers, reorder numeric keys and
 * drop repeated ones. A value stays as its JSON text.
 */
export type Member = [name: string, json: string];

/** The position of the quote that closes the string opened at `start`. */
function endOfString(json: string, start: number): number {
  let position = start + 1;
  while (position < json.length && json[position] !== '"') {
    position += json[position] === "\\" ? 2 : 1;
  }
  return position;
}

export function members(object: string): Member[] {
  const found: Member[] = [];
  let depth = 0;
  let start = 1;
  let colon = 0;

  for (let position = 0; position < object.length; position++) {
    const character = object[position];
    if (character === '"') position = endOfString(object, position);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    else if (character === ":" && depth === 1) colon = position;

    if (colon > start && (depth === 0 || (depth === 1 && character === ","))) {
      const name = JSON.parse(object.slice(start, colon)) as string;
      found.push([name, object.slice(colon + 1, position).trim()]);
      start = position + 1;
    }
  }
  return found;
}

export interface Leaf {
  path: string; // a JSON Pointer
  name: string; // its keys, with dots between
  json: string;
}

/** Every value of an object but the objects that hold others. */
export function leaves(object: string, parent?: Leaf): Leaf[] {
  return members(object).flatMap(([key, json]) => {
    const leaf = {
      path: `${parent?.path ?? ""}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`,
      name: parent ? `${parent.name}.${key}` : key,
      json,
    };
    return json.startsWith("{") && json !== "{}" ? leaves(json, leaf) : [leaf];
  });
}

export function kindOf(json: string): "string" | "number" | "container" | "constant" {
  if (json.startsWith('"')) return "string";
  if (/^[[{]/.test(json)) return "container";
  return /^[-\d]/.test(json) ? "number" : "constant";
}

/** A string without its quotes, and anything else as it is. */
export function textOf(json: string): string {
  return kindOf(json) === "string" ? (JSON.parse(json) as string) : json;
}

/** With each member of an object on a line of its own. */
export function indented(json: string, margin = ""): string {
  if (!json.startsWith("{") || json === "{}") return json;
  const inner = `${margin}  `;
  const lines = members(json).map(
    ([name, value]) => `${inner}${JSON.stringify(name)}: ${indented(value, inner)}`,
  );
  return `{\n${lines.join(",\n")}\n${margin}}`;
}
