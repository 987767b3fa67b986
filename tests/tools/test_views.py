"""gobble.create_view: a dataset for browsers that list only tables and views."""

import pytest
from psycopg import errors

from harness.instance import run_program
from harness.paths import TOOLS
from harness.tenant import Tenant, create_tenant


@pytest.fixture
def view(instance, dataset):
    instance.ingest(dataset, [{"n": 1, "team": "web"}, {"n": 2, "team": "data"}])
    instance.query("SELECT gobble.create_view(%s)", [dataset])
    return f"{dataset}_view"


def columns(instance, relation):
    return instance.query(
        """SELECT column_name, data_type, collation_name FROM information_schema.columns
           WHERE table_name = %s ORDER BY ordinal_position""",
        [relation],
    )


def test_it_is_listed_and_keeps_the_whole_plan(instance):
    instance.query("""SELECT gobble.create_view('logs', 'All "logs"')""")
    listed = "SELECT table_name FROM information_schema.tables WHERE table_type = 'VIEW'"
    assert ('All "logs"',) in instance.query(listed)

    sql = """SELECT service_name, count(*) FROM {} WHERE event_time >= '2026-12-23Z'
             AND severity = 'INFO' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"""
    through_view = sql.format('"All ""logs"""')
    assert instance.query(through_view) == instance.query(sql.format("heap"))

    scan = instance.explain(through_view)
    assert {"Pushed Filter", "Pushed Aggregates", "Pushed Order", "Pushed Limit"} <= set(scan)
    assert scan["Segments Removed by Time"] == 1


def test_it_follows_new_wider_and_retyped_columns(instance, dataset, view):
    instance.ingest(dataset, [{"n": 0.5, "late": True}])
    assert instance.query(f"SELECT sum(n), bool_or(late) FROM {view}") == [(3.5, True)]

    instance.query("SELECT gobble.set_column(%s, 'n', 'text')", [dataset])
    assert instance.value(f"SELECT min(n) FROM {view}") == "0.5"
    assert columns(instance, view) == columns(instance, dataset)


@pytest.mark.parametrize("dependent", ["VIEW {0}_on AS TABLE {0}", "TABLE {0}_on (copies {0}[])"])
def test_what_is_built_on_it_holds_types_but_not_ingest(instance, dataset, view, dependent):
    instance.query("CREATE " + dependent.format(view))
    instance.ingest(dataset, [{"n": 0.5, "late": True}])

    assert instance.query(f"SELECT n, raw -> 'n' FROM {view} WHERE late") == [(None, 0.5)]
    with pytest.raises(errors.DependentObjectsStillExist):
        instance.query("SELECT gobble.set_column(%s, 'n', 'text')", [dataset])


def test_a_reader_of_it_holds_up_columns_but_not_ingest(instance, dataset, view):
    with instance.connect(autocommit=False) as reader:
        reader.execute(f"TABLE {view}")
        assert instance.post_events(dataset, [{"late": True}]).status == 200
        assert len(reader.execute(f"TABLE {view}").fetchall()) == 3

    instance.ingest(dataset, [{"later": True}])
    assert columns(instance, view) == columns(instance, dataset)


def test_the_dataset_s_grants_and_filters_hold(instance, dataset, view):
    with Tenant(instance, "main").create_login("browser") as browser:
        with pytest.raises(errors.InsufficientPrivilege):
            browser.execute(f"TABLE {view}")

        instance.query(f'GRANT SELECT ON {dataset} TO "main.browser"')
        instance.query("SELECT gobble.set_row_filter(%s, 'main.browser', 'n < 2')", [dataset])
        instance.ingest(dataset, [{"n": 0.5}])
        assert browser.execute(f"SELECT n FROM {view} ORDER BY 1").fetchall() == [(0.5,), (1,)]

    with pytest.raises(errors.InsufficientPrivilege):
        create_tenant(instance, "other").query(f"TABLE main.{view}")


def test_it_goes_by_itself_or_with_its_dataset(instance, dataset, view):
    instance.query("SELECT gobble.drop_view(%s)", [dataset])
    assert columns(instance, view) == []
    with pytest.raises(errors.UndefinedTable, match="has no view"):
        instance.query("SELECT gobble.drop_view(%s)", [dataset])

    instance.query("SELECT gobble.create_view(%s)", [dataset])
    instance.query("SELECT gobble.drop_dataset(%s)", [dataset])
    assert columns(instance, view) == []


def test_it_still_follows_after_a_restore(instance, dataset, view):
    dump = run_program([TOOLS / "pg_dump"], instance.environment | instance.variables(admin=True))
    instance.query("CREATE DATABASE restored", admin=True)
    instance.psql("-drestored", "--single-transaction", "-f-", stdin=dump.stdout, admin=True)

    with instance.connect(dbname="restored") as restored:
        restored.execute("SELECT gobble.set_column(%s, 'n', 'text')", [dataset])
        assert restored.execute(f"SELECT pg_typeof((NULL::{view}).n)::text").fetchone() == ("text",)


def test_names_that_are_refused(instance, dataset, view):
    with pytest.raises(errors.DuplicateTable, match="already has the view"):
        instance.query("SELECT gobble.create_view(%s, 'second')", [dataset])

    instance.query("SELECT gobble.create_dataset('unseen')")
    for name, error in [
        (view, errors.DuplicateTable),
        ("heap", errors.DuplicateTable),
        ("", errors.InvalidName),
        ("v" * 64, errors.InvalidName),
    ]:
        with pytest.raises(error):
            instance.query("SELECT gobble.create_view('unseen', %s)", [name])
