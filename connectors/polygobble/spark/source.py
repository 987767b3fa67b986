"""The data source `gobble`, with a partition for each piece of a read plan."""

from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from polygobble.plan import Plan, read_plan
from polygobble.transport import Gateway, GobbleError

NAME = "gobble"

# A condition that Spark tests again, so that it does no harm if the plan cannot test it.
HINT_OPTION = "prune_by"

# A job may wait long for its executors.
DEFAULT_SECONDS = 3600


class Request:
    """What a DataFrame's options ask for."""

    def __init__(self, options: Mapping[str, str]) -> None:
        if "path" not in options:
            raise GobbleError('name the dataset, as in load("logs")')
        self.options = options
        self.gateway = Gateway.from_environment(options.get("url"), options.get("token"))

    def _where(self, other: str | None) -> str | None:
        conditions = filter(None, [self.options.get("where"), other])
        return " AND ".join(f"({condition}\n)" for condition in conditions) or None

    def describe(self, columns: Sequence[str] | None) -> Plan:
        """A plan of no rows. It fails unless the option `where` can be tested exactly."""
        return read_plan(
            self.options["path"], columns, self._where("false"), expires_in=1, gateway=self.gateway
        )

    def plan(self, columns: Sequence[str]) -> Plan:
        return read_plan(
            self.options["path"],
            columns,
            self._where(self.options.get(HINT_OPTION)),
            as_of=self.options.get("as_of"),
            expires_in=float(self.options.get("expires_in", DEFAULT_SECONDS)),
            presign=self.options.get("presign", "").lower() == "true",
            exact=False,
            gateway=self.gateway,
        )


class GobbleReader(DataSourceReader):
    """It has no pushFilters on purpose: see pushdown.py."""

    def __init__(self, request: Request, schema: StructType) -> None:
        actual = from_arrow_schema(request.describe(schema.names).schema)
        if actual.simpleString() != schema.simpleString():
            raise GobbleError(f"these columns are {actual.simpleString()}")
        self.request = request
        self.names = schema.names

    def partitions(self) -> list[InputPartition]:
        return [InputPartition(piece) for piece in self.request.plan(self.names).pieces()]

    def read(self, partition: InputPartition | None) -> Iterator[pa.RecordBatch]:
        # Spark makes up one partition for a plan that has none.
        if partition:
            yield from partition.value.batches()


class GobbleSource(DataSource):
    @classmethod
    def name(cls) -> str:
        return NAME

    def schema(self) -> StructType:
        listed = self.options.get("columns")
        columns = [name.strip() for name in listed.split(",")] if listed else None
        return from_arrow_schema(Request(self.options).describe(columns).schema)

    def reader(self, schema: StructType) -> GobbleReader:
        return GobbleReader(Request(self.options), schema)
