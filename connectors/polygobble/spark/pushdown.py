"""Pushing a query's columns and filters into its scans, by rewriting Spark's optimised plan.

Spark's own hook for Python sources cannot do this. It passes no columns, and it keeps the
partitions of the latest pushFilters for every scan of the same load(), so that a self-join, or the
next query, silently loses rows.
"""

import json

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from polygobble.spark.filters import Java, implied_sql, items
from polygobble.spark.source import HINT_OPTION, NAME, Request

# The place of `output` among the fields of a DataSourceV2Relation.
OUTPUT_FIELD = 1


def _is_our_scan(node: Java) -> bool:
    is_scan = node.nodeName() == "DataSourceV2ScanRelation"
    return bool(is_scan and node.relation().table().name() == NAME)


def _with_children(spark: SparkSession, node: Java, children: list[Java]) -> Java:
    return node.withNewChildren(spark._jvm.PythonUtils.toSeq(children))


def _with_output(spark: SparkSession, relation: Java, attributes: list[Java]) -> Java:
    """The rest of the plan knows its columns by these very attributes."""
    fields = spark.sparkContext._gateway.new_array(spark._jvm.Object, relation.productArity())
    for place, field in enumerate(items(relation.productIterator())):
        fields[place] = field
    fields[OUTPUT_FIELD] = spark._jvm.PythonUtils.toSeq(attributes)
    return relation.makeCopy(fields)


def _narrow(spark: SparkSession, scan: Java, filter_: Java | None, project: Java | None) -> Java:
    """A relation of its own, for only what the two nodes above the scan let through."""
    above = [node.references() for node in (filter_, project) if node]
    attributes = [
        attribute
        for attribute in items(scan.output())
        if not project or any(used.contains(attribute) for used in above)
    ]
    names = [attribute.name() for attribute in attributes]

    given = scan.relation().options()
    options = {name: given.get(name) for name in given.keySet()}
    if filter_:
        described = Request(options).describe(names).document["columns"]
        columns = {column["name"]: column for column in described}
        options[HINT_OPTION] = implied_sql(filter_.condition(), columns)

    whole = StructType.fromJson(json.loads(scan.schema().json()))
    reader = (
        spark.read.format(NAME).options(**options).schema(StructType([whole[n] for n in names]))
    )
    return _with_output(spark, reader.load()._jdf.queryExecution().analyzed(), attributes)


def _rewrite(
    spark: SparkSession, node: Java, filter_: Java | None = None, project: Java | None = None
) -> Java:
    """The optimiser leaves a scan under at most one filter, and that under at most one project."""
    if _is_our_scan(node):
        return _narrow(spark, node, filter_, project)

    if node.nodeName() == "Project":
        filter_, project = None, node
    elif node.nodeName() == "Filter" and not filter_:
        filter_ = node
    else:
        filter_ = project = None

    children = [_rewrite(spark, child, filter_, project) for child in items(node.children())]
    return _with_children(spark, node, children)


def push_down(query: DataFrame) -> DataFrame:
    """The same rows, for which each scan of a dataset reads only what this query needs of it."""
    spark = query.sparkSession
    plan = _rewrite(spark, query._jdf.queryExecution().optimizedPlan())
    datasets = spark._jvm.org.apache.spark.sql.classic.Dataset
    return DataFrame(datasets.ofRows(spark._jsparkSession, plan), spark)
