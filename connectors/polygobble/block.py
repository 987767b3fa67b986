"""Reading fields from a row group, whether they lie in Parquet columns, the residual, or both."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from polygobble import leaves
from polygobble.document import StoredColumn
from polygobble.leaves import Leaf
from polygobble.readings import READINGS, Reading
from polygobble.spelling import spell_double, spell_time

NOT_VALUES = {"scale", "residual_keys", "residual_values"}


class Block:
    """Some rows of a run of row groups: `table` has the stored `columns` that the plan lists."""

    def __init__(self, table: pa.Table, columns: list[StoredColumn], row_count: int) -> None:
        self.table = table
        self.columns = columns
        self.row_count = row_count
        self._by_path = {c["path"]: c for c in columns if c["kind"] not in NOT_VALUES}

    def filter(self, mask: pa.Array) -> "Block":
        return Block(self.table.filter(mask), self.columns, mask.true_count)

    def read(self, path: str, reading_name: str) -> pa.Array:
        reading = READINGS[reading_name]
        if path.count("/") > leaves.MAX_DEPTH:
            return self._read_deep(path, reading)

        inner = [c for p, c in self._by_path.items() if p.startswith(path + "/")]
        sources = inner if reading.sees_objects else []
        column = self._by_path.get(path)
        if column and column["kind"] in reading.cast_from:
            base = self._array(column).cast(reading.type, safe=False)
        else:
            # The event itself is an object even when it has no leaves.
            base = pa.repeat(
                pa.scalar(reading.absent if path else "{}", reading.type), self.row_count
            )
            sources += [column] if column else []

        found = self._gather(path, sources, reading.sees_objects)
        if not found:
            return base
        values = [reading.read(leaves.join(path, found[row])) for row in sorted(found)]
        mask = pa.array([row in found for row in range(self.row_count)], pa.bool_())
        return pc.replace_with_mask(base, mask, pa.array(values, reading.type))

    def _read_deep(self, path: str, reading: Reading) -> pa.Array:
        leaf_path = "/".join(path.split("/")[: leaves.MAX_DEPTH + 1])
        keys = leaves.keys_of(path)[leaves.MAX_DEPTH :]
        texts = (leaves.find(leaf, keys) for leaf in self.read(leaf_path, "path_json").to_pylist())
        return pa.array([reading.read(t) if t else reading.absent for t in texts], reading.type)

    def _array(self, column: StoredColumn) -> pa.Array:
        chunked = self.table.column(column["name"])
        # Combining copies even a lone chunk.
        return chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()

    def _of_kind(self, kind: str, path: str) -> StoredColumn | None:
        return next((c for c in self.columns if (c["kind"], c["path"]) == (kind, path)), None)

    def _gather(
        self, path: str, sources: list[StoredColumn], with_inner: bool
    ) -> dict[int, list[Leaf]]:
        """By row, the leaves in these columns, and those of the residual at or inside the path."""
        found = defaultdict(list)
        for column in sources:
            for row, text in enumerate(self._texts(column)):
                if text is not None:
                    found[row].append((column["path"], text))

        if self._residual is not None:
            keys = self._residual["key"]
            wanted = pc.equal(keys, path)
            if with_inner:
                wanted = pc.or_(wanted, pc.starts_with(keys, path + "/"))
            entries = self._residual.filter(wanted).to_pydict().values()
            for row, key, text in zip(*entries, strict=True):
                found[row].append((key, text))
        return found

    @cached_property
    def _residual(self) -> pa.Table | None:
        """One row for each entry."""
        column = self._of_kind("residual_keys", "")
        if not column:
            return None
        maps = self._array(column)
        lists = maps.cast(pa.list_(pa.struct([maps.type.key_field, maps.type.item_field])))
        keys, values = lists.flatten().flatten()
        return pa.table({"row": pc.list_parent_indices(lists), "key": keys, "value": values})

    def _texts(self, column: StoredColumn) -> list[Any]:
        """Each row's value as JSON text, or None."""
        kind, array = column["kind"], self._array(column)
        if kind == "string":
            return [None if text is None else leaves.quote(text) for text in array.to_pylist()]

        if kind == "double":
            stored = self._of_kind("scale", column["path"])
            scales = self._array(stored).to_pylist() if stored else [None] * self.row_count
            return [
                None if real is None else spell_double(real, scale, column["least_scale"])
                for real, scale in zip(array.to_pylist(), scales, strict=True)
            ]

        if kind == "time_style":
            times = self.read("@event_time", "time").cast(pa.int64()).to_pylist()
            pairs = zip(times, array.to_pylist(), strict=True)
            return [None if style is None else spell_time(time, style) for time, style in pairs]
        return list(array.cast(pa.string()).to_pylist())
