"""A plan's tests, on the rows of a block, with SQL's three-valued logic."""

from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from polygobble.block import Block
from polygobble.document import Test

COMPARISONS = {
    "=": pc.equal,
    "<>": pc.not_equal,
    "<": pc.less,
    "<=": pc.less_equal,
    ">": pc.greater,
    ">=": pc.greater_equal,
}
CONNECTIVES = {"and": pc.and_kleene, "or": pc.or_kleene}
UNKNOWN = pa.scalar(None, pa.bool_())


def _constants(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.float64():
        values = [None if value is None else float(value) for value in values]
    return pa.array(values, kind)


def _is_in(values: pa.Array, wanted: pa.Array) -> pa.Array:
    found = pc.is_in(values, wanted, skip_nulls=True)
    if len(wanted) == 0:
        return found
    is_known = found if wanted.null_count else values.is_valid()
    return pc.if_else(is_known, found, UNKNOWN)


def _test_field(test: Test, values: pa.Array) -> pa.Array:
    match test["op"]:
        case "field":
            return values
        case "is_null":
            return values.is_null()
        case "in":
            return _is_in(values, _constants(test["values"], values.type))
        case "match":
            return pc.match_substring_regex(values, test["regex"])
        case comparison:
            return COMPARISONS[comparison](values, _constants([test["value"]], values.type)[0])


def evaluate(test: Test, block: Block) -> pa.Array:
    if "path" in test:
        return _test_field(test, block.read(test["path"], test["reading"]))

    operands = [evaluate(operand, block) for operand in test.get("of", [])]
    match test["op"]:
        case "constant":
            return pa.repeat(pa.scalar(test["value"], pa.bool_()), block.row_count)
        case "not":
            return pc.invert(operands[0])
        case "is_true":
            return operands[0].fill_null(False)
        case connective:
            return reduce(CONNECTIVES[connective], operands)
