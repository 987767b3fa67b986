import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { query } from "../lib/api";
import { counted, formatBytes, formatCount } from "../lib/format";
import { Await } from "../parts/notices";

const MOST_ROWS = 50;

interface StoredField {
  name: string;
  type: string | null;
  occurrences: number;
  misfits: number;
  storage: string | null;
  storageReason: string | null;
  role: string | null;
  synopses: string | null;
  synopsisBytes: number | null;
  reason: string | null;
}

function FieldRow(field: StoredField): ReactNode {
  return (
    <tr>
      <th scope="row">
        <code>{field.name}</code>
        <small>{field.type ?? "only in raw"}</small>
      </th>
      <td className="number">
        {formatCount(field.occurrences)}
        {field.misfits > 0 && <small className="warning">{counted(field.misfits, "misfit")}</small>}
      </td>
      <td>
        {field.storage && <span className="badge">{field.storage}</span>}
        <small>{field.storageReason}</small>
      </td>
      <td>
        {field.role && <span className="badge">{field.role}</span>} {field.synopses}
        <small>{field.reason}</small>
      </td>
      <td className="number">{field.synopsisBytes !== null && formatBytes(field.synopsisBytes)}</td>
    </tr>
  );
}

function Rows({ fields }: { fields: StoredField[] }): ReactNode {
  return (
    <div className="scrolls">
      <table>
        <thead>
          <tr>
            <th>Field</th>
            <th className="number">Values</th>
            <th>Storage</th>
            <th>Synopses</th>
            <th className="number">Their size</th>
          </tr>
        </thead>
        <tbody>
          {fields.slice(0, MOST_ROWS).map((field, place) => (
            <FieldRow key={place} {...field} />
          ))}
        </tbody>
      </table>
      {fields.length === 0 && <p className="muted">There is no such field.</p>}
      {fields.length > MOST_ROWS && (
        <p className="muted">And {counted(fields.length - MOST_ROWS, "rarer field")}.</p>
      )}
    </div>
  );
}

export function FieldTable({ dataset }: { dataset: string }): ReactNode {
  const [filter, setFilter] = useState("");
  const fields = useQuery({
    queryKey: ["storage", "fields", dataset],
    queryFn: () =>
      query<StoredField>(
        `SELECT coalesce(column_name, array_to_string(gobble.path_keys(path), '.')) AS name,
                column_type AS type, occurrences, misfits, storage,
                storage_reason AS "storageReason", role, synopses,
                synopsis_bytes AS "synopsisBytes", reason
         FROM gobble.fields WHERE dataset = $1 ORDER BY occurrences DESC, path`,
        [dataset],
      ),
  });
  const matches = ({ name }: StoredField): boolean =>
    name.toLowerCase().includes(filter.toLowerCase());

  return (
    <section className="card field-table" aria-label="Fields">
      <header className="bar">
        <h2>Fields</h2>
        <input
          type="search"
          aria-label="Find a field"
          placeholder="Find a field"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      </header>
      <Await result={fields}>{(found) => <Rows fields={found.filter(matches)} />}</Await>
    </section>
  );
}
