"""PolyGobble as a PySpark data source.

spark.dataSource.register(polygobble.spark.GobbleSource)
logs = spark.read.format("gobble").load("logs")
polygobble.spark.push_down(logs.where("status_code >= 500").groupBy("host").count()).show()
"""

from polygobble.spark.pushdown import push_down
from polygobble.spark.source import GobbleSource

__all__ = ["GobbleSource", "push_down"]
