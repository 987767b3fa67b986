// What test_drivers.py asks of each driver, with node-postgres. It logs in by the PG* variables.
import process from "node:process";

import pg from "pg";
import Cursor from "pg-cursor";

const [table, since, runs] = process.argv.slice(2);
const client = new pg.Client();
await client.connect();

async function firstColumn(text, values) {
  const { rows } = await client.query({ text, values, rowMode: "array" });
  return rows.map(([value]) => value);
}

const tables = await firstColumn(
  "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema",
);
const columns = (await client.query(`TABLE ${table} LIMIT 0`)).fields.map((field) => field.name);

const counts = [];
for (let run = 0; run < Number(runs); run++) {
  const { rows } = await client.query({
    name: "count",
    text: `SELECT count(*) FROM ${table}
           WHERE event_time >= $1 AND severity = ANY($2) AND duration_ms > $3 AND user_id > $4`,
    values: [new Date(since), ["INFO", "WARN"], 2.5, run],
  });
  counts.push(Number(rows[0].count));
}

const cursor = client.query(
  new Cursor(`SELECT event_id, event_time, raw FROM ${table} WHERE event_time >= $1 ORDER BY 1`, [
    new Date(since),
  ]),
);
const events = [];
for (let rows; (rows = await cursor.read(100)).length > 0; ) {
  events.push(...rows.map((row) => [Number(row.event_id), row.event_time.getTime(), row.raw]));
}
await cursor.close();
await client.end();

process.stdout.write(JSON.stringify({ tables, columns, counts, events }));
