"""The ten queries as PostgreSQL spells them, and the targets as ratios to ClickHouse."""

from dataclasses import dataclass

MEAN_TARGET = 0.35
LOAD_TARGET = 0.5
SIZE_TARGET = 0.9


@dataclass(frozen=True)
class Query:
    name: str
    title: str
    target: float
    sql: str  # $1 is a trace id, new for each run

    @property
    def is_ordered(self) -> bool:
        return "ORDER BY" in self.sql


QUERIES = [
    Query("W1", "one trace", 0.5, "SELECT * FROM logs WHERE trace_id = $1"),
    Query(
        "W2",
        "a service's newest events",
        0.5,
        "SELECT * FROM logs WHERE service_name = 'billing' ORDER BY event_time DESC LIMIT 100",
    ),
    Query(
        "W3",
        "numeric range",
        1,
        "SELECT count(*), max(duration_ms) FROM logs WHERE duration_ms > 1000",
    ),
    Query(
        "W4",
        "the last day's errors",
        1,
        "SELECT service_name, count(*) FROM logs "
        "WHERE event_time >= '2026-12-24Z' AND status_code >= 500 GROUP BY 1",
    ),
    Query("W5", "grouped count", 0.1, "SELECT service_name, count(*) FROM logs GROUP BY 1"),
    Query(
        "W6",
        "top ten",
        1,
        "SELECT endpoint, count(*) FROM logs WHERE status_code >= 500 "
        "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
    ),
    Query(
        "W7",
        "substring",
        1,
        "SELECT event_time, message FROM logs WHERE message LIKE '%authorization%'",
    ),
    Query(
        "W8",
        "full scan",
        1,
        "SELECT host, round(avg(duration_ms)::numeric, 3), sum(length(message)) "
        "FROM logs GROUP BY 1",
    ),
    Query(
        "W9",
        "sparse key",
        0.1,
        "SELECT count(*) FROM logs WHERE raw -> 'attributes' ->> 'billing_40' = 'orders-77'",
    ),
    Query(
        "W10",
        "histogram",
        0.6,
        "SELECT date_trunc('hour', event_time), severity, count(*) FROM logs GROUP BY 1, 2",
    ),
]
BY_NAME = {query.name: query for query in QUERIES}


def respell(query: Query, trace_id: str, dialect: dict[str, str]) -> str:
    """The query for an engine that writes some phrases otherwise."""
    sql = query.sql.replace("$1", f"'{trace_id}'")
    for phrase, replacement in dialect.items():
        sql = sql.replace(phrase, replacement)
    return sql
