"""The Spark data source `gobble`, with a partition for each piece of a read plan.

polygobble.spark.register(spark)
spark.read.format("gobble").option("columns", "host,status_code").load("logs")
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, Filter, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from polygobble.plan import Plan, read_plan
from polygobble.spark_filters import filter_as_sql
from polygobble.transport import Gateway, GobbleError

# A job may wait long for its executors.
DEFAULT_SECONDS = 3600


class Request:
    """What a DataFrame's options ask for."""

    def __init__(self, options: Mapping[str, str]) -> None:
        if "path" not in options:
            raise GobbleError('name the dataset, as in load("logs")')
        self.options = options
        self.gateway = Gateway.from_environment(options.get("url"), options.get("token"))

    def _plan(
        self, columns: Sequence[str] | None, conditions: list[str], seconds: float, exact: bool
    ) -> Plan:
        if "where" in self.options:
            conditions = [self.options["where"], *conditions]
        return read_plan(
            self.options["path"],
            columns,
            " AND ".join(f"({condition}\n)" for condition in conditions) or None,
            as_of=self.options.get("as_of"),
            expires_in=seconds,
            presign=not exact and self.options.get("presign", "").lower() == "true",
            exact=exact,
            gateway=self.gateway,
        )

    def describe(self, columns: Sequence[str] | None) -> Plan:
        """A plan of no rows. It fails unless the option `where` can be tested exactly."""
        return self._plan(columns, ["false"], seconds=1, exact=True)

    def plan(self, columns: Sequence[str], filters: list[str]) -> Plan:
        seconds = float(self.options.get("expires_in", DEFAULT_SECONDS))
        return self._plan(columns, filters, seconds, exact=False)


class GobbleReader(DataSourceReader):
    def __init__(self, request: Request, schema: StructType) -> None:
        self.request = request
        self.names = schema.names
        self.filters: list[str] = []

        described = request.describe(self.names)
        self.columns = described.document["columns"]
        actual = from_arrow_schema(described.schema)
        if actual.simpleString() != schema.simpleString():
            raise GobbleError(f"these columns are {actual.simpleString()}")

    def pushFilters(self, filters: list[Filter]) -> Iterable[Filter]:
        """Spark tests them all again, so none that the plan cannot test is lost."""
        translated = (filter_as_sql(test, self.columns) for test in filters)
        self.filters = [sql for sql in translated if sql]
        return filters

    def partitions(self) -> list[InputPartition]:
        pieces = self.request.plan(self.names, self.filters).pieces()
        return [InputPartition(piece) for piece in pieces]

    def read(self, partition: InputPartition | None) -> Iterator[pa.RecordBatch]:
        # Spark makes up one partition for a plan that has none.
        if partition:
            yield from partition.value.batches()


class GobbleSource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "gobble"

    def schema(self) -> StructType:
        listed = self.options.get("columns")
        columns = [name.strip() for name in listed.split(",")] if listed else None
        return from_arrow_schema(Request(self.options).describe(columns).schema)

    def reader(self, schema: StructType) -> GobbleReader:
        return GobbleReader(Request(self.options), schema)


def register(spark: SparkSession) -> None:
    spark.conf.set("spark.sql.python.filterPushdown.enabled", "true")
    spark.dataSource.register(GobbleSource)
