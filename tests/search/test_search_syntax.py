"""What each form of search finds, hot and sealed, and that it is pushed down."""

import random
from datetime import timedelta

import psycopg
import pytest
from psycopg import errors

from harness.tenant import create_tenant

TRACE = "c2544b29b9325ebaa70ac5302e71cb57"
EVENTS = [
    {"message": "Connection reset by peer", "level": "ERROR", "status": 502, "host": "web-1"},
    {"message": "reset the connection", "level": "info", "status": 200, "host": "web-2"},
    {"message": "100% of a_b done", "level": "WARN", "status": 404, "ok": False, "code": "17"},
    {"message": 'it\'s "x" \\ http://a/b 12:30', "ms": 1.5, "ok": True, "code": "n/a"},
    {"message": "1000 of axb", "tags": ["red", "blue"], "trace_id": TRACE, "order": "a*"},
    {"message": "Größe", "user": {"id": 7, "name": "Ana"}, "odd key": "x", "order": "ab"},
    *({"message": "filler", "timestamp": "2020-01-01T00:00:00Z"} for _ in range(10)),
]
FILLERS = set(range(6, len(EVENTS)))

PUSHED = {
    "": {*range(len(EVENTS))},
    "connection RESET": {0, 1},
    '"connection reset"': {0},
    "conn*peer": {0},
    "100%": {2},
    "a_b": {2},
    r'"\"x\" \\"': {3},
    "it's": {3},
    "http://a/b 12:30": {3},
    "GRÖ": {5},
    TRACE: {4},
    TRACE.upper(): {4},
    "level==info": {1},
    "user.name:ana": {5},
    "message:peer": {0},
    "message=peer": set(),
    "level:error": {0},
    'level:"error"': set(),
    "level:(error OR warn)": {0, 2},
    "host:WEB-*": {0, 1},
    'order:"a*"': {4},
    "host:*": {0, 1},
    "status:200": {1},
    "status>=404": {0, 2},
    "status:>404": {0},
    "status>200 AND status<500": {2},
    "ms<=1.5": {3},
    "ok:false": {2},
    "user.id:7 user.id>6.5": {5},
    "user.name=Ana": {5},
    "raw.user.name:A*": {5},
    "raw.never.seen:1": set(),
    '"odd key":x': {5},
    'host~"^web-2$"': {1},
    "-filler -level:error": {1, 2, 3, 4, 5},
    "NOT (filler OR reset)": {2, 3, 4, 5},
    "NOT -peer": {0},
    "status!=200 reset": {0},
    "peer OR reset status:200": {0, 1},
    "(peer OR reset) status:200": {1},
    "event_time<2021-01-01": FILLERS,
    "event_time<7d": FILLERS,
    "event_time<1y": FILLERS,
    "status > 404": {0},
    "status >=404 status< 500": {2},
    "level = info": {1},
    "reset level != info": {0},
    "host ~ 2$": {1},
    "level:'info'": {1},
    "level = 'info' OR level:('WARN')": {1, 2},
    "'connection reset'": {0},
    r"""'it's "x" \'""": {3},
    "reset && peer": {0},
    "reset and peer": {0},
    "status:200||status:404": {1, 2},
    "peer || axb&&1000": {0, 4},
    "not found": set(),
    "got <nil> on :8080 in ~/bin": set(),
    'level:or "or"': set(),
}
NOT_PUSHED = {"tags:RED": {4}, "tags=blue": {4}, "code>5": {2}, "status:5*": {0}, "raw:ana": {5}}


@pytest.fixture(scope="module")
def searcher(make_module_instance):
    tenant = create_tenant(make_module_instance(), "searcher")
    for name in ("hot", "sealed"):
        tenant.ingest(name, ({"n": n, **event} for n, event in enumerate(EVENTS)))
    tenant.seal("sealed")
    tenant.ingest("Plain.Text", [{"verb": "get", "uri": "/pods"}, {"verb": "put", "uri": "/"}])
    return tenant


@pytest.fixture(scope="module")
def connection(searcher):
    with searcher.connect() as opened:
        yield opened


def statement(connection, search, dataset="hot"):
    translation = "SELECT gobble_search.relation(%s)::text, gobble_search.condition(%s, %s)"
    table, condition = connection.execute(translation, [dataset, dataset, search]).fetchone()
    return f"SELECT raw -> 'n' FROM {table} WHERE {condition}"


def found(connection, search, dataset="hot"):
    return {n for (n,) in connection.execute(statement(connection, search, dataset))}


@pytest.mark.parametrize(("search", "expected"), (PUSHED | NOT_PUSHED).items())
def test_what_a_search_finds(searcher, connection, search, expected):
    assert found(connection, search, "hot") == expected
    assert found(connection, search, "sealed") == expected
    if search in PUSHED:
        scan = searcher.explain(statement(connection, search, "sealed"), connection=connection)
        assert "Filter" not in scan, scan


def test_without_a_message_words_are_sought_in_every_text_column(connection):
    assert statement(connection, "pods", "Plain.Text").endswith(
        """FROM "Plain.Text" WHERE (verb ILIKE '%pods%' OR uri ILIKE '%pods%')"""
    )


def test_words_are_sought_in_json_and_in_events_that_lack_a_message(searcher, connection):
    events = [{"verb": "get", "groups": ["system:masters", "C:\\tmp", 'a "b"']}, {"verb": "put"}]
    searcher.ingest("audit", ({"n": n, **event} for n, event in enumerate(events)))
    for search in ('"system:masters"', r'raw:"C:\\tmp"', r'groups:"a \"b\""'):
        assert found(connection, search, "audit") == {0}, search

    searcher.ingest(
        "audit", [{"n": 2, "message": "put off"}, {"n": 3, "message": "", "verb": "put"}]
    )
    assert found(connection, "put", "audit") == {1, 2}
    assert found(connection, "-put", "audit") == {0, 3}


def test_a_word_prunes_where_every_event_has_a_message(searcher, connection):
    for message in ("an unheard complaint", "all is well", "nothing new"):
        searcher.ingest("pruned", [{"message": message, "host": "unheard"}] * 50)
        searcher.seal("pruned")
    scan = searcher.explain(statement(connection, "unheard", "pruned"), connection=connection)
    assert "Filter" not in scan
    assert (scan["Segments Total"], scan["Segments Opened"]) == (3, 1)


@pytest.mark.parametrize(
    ("search", "complaint"),
    [
        ("levle:error", 'Did you mean "level"?'),
        ("name:Ana", 'Did you mean "user.name"?'),
        ("Exception: boom", "put the whole term in double quotes"),
        ('"open', "a quote is not closed"),
        ("(a b", "a parenthesis is not closed"),
        ("a b)", "closed that was not opened"),
        ("run()", "a value is missing"),
        ("level:", "the search ends where a value should follow"),
        ("a OR", "OR needs a term on each side"),
        ("a &&", "&& needs a term on each side"),
        ("a or b", "Write OR, in capitals"),
        ("level:(error or warn)", "Write OR, in capitals"),
        ("a | b", "Write OR"),
        ("a & b", "Write AND"),
        ("not level:error", "Write NOT"),
        ("!level:error", "Write NOT"),
        ("> 40", '">" needs a field before it'),
        ("staus > 40", 'Did you mean "status"?'),
        ("level: error", "Write field:value without spaces"),
        ("level : error", "Write field:value without spaces"),
        ("status >", "the search ends where a value should follow"),
        ("AND a", "AND needs a term on each side"),
        ("status:high", 'status holds numbers, and "high" is not one'),
        ("level:(error OR host:a)", '"host:" names a field among the values of level'),
        ("level:=error", "begins with the operator ="),
        ("level=~error", "begins with the operator ~"),
        ("host:(>a)", "begins with the operator >"),
        ("ok:1", "ok is true or false"),
        ("tags>1", "have no order"),
        ("event_time>soon", '"soon" is not a time'),
        ("(" * 21 + "a" + ")" * 21, "at most 20 deep"),
        ("a " * 2001, "at most 4000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_search_says_what_is_wrong(connection, search, complaint):
    with pytest.raises(psycopg.ProgrammingError) as raised:
        statement(connection, search)
    assert complaint in str(raised.value)


def test_any_text_is_refused_or_becomes_a_condition_that_runs(connection):
    pieces = [
        *" \n\"'\\()-*:=<>%_;$.1aé&|!",
        "--",
        " OR ",
        "NOT ",
        "status",
        "host",
        "tags",
        "raw.",
    ]
    draw = random.Random(1)
    ran = 0
    for _ in range(600):
        search = "".join(draw.choices(pieces, k=draw.randint(1, 7)))
        try:
            query = statement(connection, search)
        except (errors.SyntaxError, errors.UndefinedColumn):
            continue
        assert connection.execute(f"{query} AND false").fetchall() == [], search
        ran += 1
    assert ran > 200


def test_a_login_learns_only_what_its_grants_show(searcher, instance):
    names = "SELECT name FROM gobble_search.fields('hot')"
    with searcher.create_login("narrow", "SELECT (event_id, level) ON hot") as narrow:
        assert narrow.execute("SELECT gobble_search.datasets()").fetchall() == [("hot",)]
        assert narrow.execute(names).fetchall() == [("event_id",), ("level",)]
        with pytest.raises(errors.InsufficientPrivilege):
            narrow.execute("SELECT gobble_search.arrivals('sealed', NULL)")

    with searcher.create_login("idless", "SELECT (level) ON hot") as idless:
        assert idless.execute(names).fetchall() == [("level",)]
        with pytest.raises(errors.InsufficientPrivilege, match="event_id"):
            idless.execute("SELECT gobble_search.arrivals('hot', NULL)")

    with searcher.create_login("filtered", "SELECT ON hot") as filtered:
        assert ("user.id",) in filtered.execute(names).fetchall()
        searcher.query("SELECT gobble.set_row_filter('hot', 'searcher.filtered', 'n = 1')")
        assert ("user.id",) not in filtered.execute(names).fetchall()
        assert found(filtered, "reset") == {1}

        start = '{"since": "2000-01-01"}'
        arrivals = "SELECT condition FROM gobble_search.arrivals('hot', %s)"
        assert "event_time" in searcher.value(arrivals, [start])
        assert "event_time" not in filtered.execute(arrivals, [start]).fetchone()[0]

        age = "SELECT now() - (place::jsonb ->> 'since')::timestamptz"
        age += " FROM gobble_search.arrivals('hot', %s)"
        assert filtered.execute(age, ['{"since": "-infinity"}']).fetchone() == (timedelta(hours=1),)

        steps = filtered.execute("SELECT step FROM gobble_search.funnel('TABLE hot')").fetchall()
        assert steps == [("A row filter hides the figures from this login",)]

    table = searcher.value("SELECT 'hot'::regclass::oid")
    for call in ("other_paths(%s::regclass)", "arrivals(%s::regclass, NULL)"):
        with pytest.raises(errors.InsufficientPrivilege):
            instance.query(f"SELECT gobble_search.{call}", [table])


def test_only_those_two_functions_have_the_owners_rights(instance):
    assert instance.query(
        """SELECT proname, proowner::regrole::text, proconfig[1] FROM pg_proc
           WHERE pronamespace = 'gobble_search'::regnamespace AND prosecdef ORDER BY 1"""
    ) == [
        ("arrivals", "gobble_owner", "search_path=pg_catalog, pg_temp"),
        ("other_paths", "gobble_owner", "search_path=pg_catalog, pg_temp"),
    ]
