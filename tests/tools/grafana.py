"""The dashboards, and the text that Grafana makes of their queries before it sends them."""

import json
import re

from harness.paths import ROOT

FROM, TO = "2026-12-23T06:00:00.123Z", "2026-12-24T18:00:00.123Z"


def dashboard(name):
    return json.loads((ROOT / f"deploy/grafana/dashboards/{name}.json").read_text())


def panel_queries(name, key):
    return [target[key] for panel in dashboard(name)["panels"] for target in panel["targets"]]


def with_macros(sql, seconds="300"):
    """As its PostgreSQL data source expands them. `seconds` is the interval, as Go prints it."""
    bucket = f"floor(extract(epoch from {{0}})/{seconds})*{seconds}"
    macros = {
        "time": '{0} AS "time"',
        "timeEpoch": 'extract(epoch from {0}) as "time"',
        "timeFilter": f"{{0}} BETWEEN '{FROM}' AND '{TO}'",
        "timeFrom": f"'{FROM}'",
        "timeTo": f"'{TO}'",
        "timeGroup": bucket,
        "timeGroupAlias": f'{bucket} AS "time"',
    }
    return re.sub(
        r"\$__(\w+)\(([^)]*)\)", lambda call: macros[call[1]].format(*call[2].split(",")), sql
    )


def with_variables(query, **values):
    """Each value is given as its format would write it."""
    return re.sub(r"\$\{?((?!__time|__interval)\w+)(:\w+\})?", lambda m: values[m[1]], query)
