"""Reads PolyGobble datasets straight from the store, through a pruned plan.

    plan = polygobble.read_plan("logs", ["host", "message"], where="status_code >= 500")
    plan.to_table()
    duckdb.sql("SELECT host, count(*) FROM plan GROUP BY 1")

For Spark, see `polygobble.spark`.
"""

from polygobble.plan import Piece, Plan, read_plan
from polygobble.transport import Gateway, GobbleError

__all__ = ["Gateway", "GobbleError", "Piece", "Plan", "read_plan"]
