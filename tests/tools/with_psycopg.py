"""What test_drivers.py asks of each driver, with psycopg. It logs in by the PG* variables."""

import json
import sys
from datetime import datetime

import psycopg

table, since, runs = sys.argv[1], datetime.fromisoformat(sys.argv[2]), int(sys.argv[3])
LIST = "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema"
COUNT = f"""SELECT count(*) FROM {table}
            WHERE event_time >= %s AND severity = ANY(%s) AND duration_ms > %s AND user_id > %s"""
READ = f"SELECT event_id, event_time, raw FROM {table} WHERE event_time >= %s ORDER BY 1"

with psycopg.connect() as connection:
    tables = [name for (name,) in connection.execute(LIST)]
    columns = [column.name for column in connection.execute(f"TABLE {table} LIMIT 0").description]
    counts = [
        connection.execute(COUNT, [since, ["INFO", "WARN"], 2.5, run], prepare=True).fetchone()[0]
        for run in range(runs)
    ]

    with connection.cursor("events", binary=True) as cursor:
        cursor.itersize = 100
        events = [
            [event_id, int(time.timestamp()) * 1000 + time.microsecond // 1000, raw]
            for event_id, time, raw in cursor.execute(READ, [since])
        ]

json.dump({"tables": tables, "columns": columns, "counts": counts, "events": events}, sys.stdout)
