"""Which workers a scan uses, what it shows of them, and what it does when they fail."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import psycopg
import pytest
from test_faults import open_sockets
from twins import create_dataset

from harness.fleet import POINTS, running_fleet
from harness.waiting import wait_until

ROWS = 60000
TOTALS = "SELECT count(*), sum(n), count(DISTINCT k) FROM big WHERE n % 2 < 2"
RIGHT_TOTALS = [(ROWS, ROWS * (ROWS + 1) // 2, 7)]
FIGURES = [
    *("Hot Rows", "Segments Removed by Synopsis", "Segments Settled", "Segments Opened"),
    *("Row Groups Total", "Row Groups Opened"),
]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    """Two segments and a hot tail, whose rows are far more than sockets' buffers hold."""
    made = make_module_instance()
    columns = {"n": "bigint", "k": "bigint", "ref": "text", "m": "text"}
    with made.connect() as connection:
        create_dataset(connection, "big", columns, block_rows=1000)
        for first, last in ((1, 30000), (30001, 59000), (59001, ROWS)):
            connection.execute(
                "INSERT INTO big (n, k, ref, m) SELECT i, i %% 7, md5(i::text), repeat('x', 1000) "
                "FROM generate_series(%s::int, %s::int) i",
                [first, last],
            )
            if last < ROWS:
                made.seal("big")
    return made


@pytest.fixture(scope="module")
def module_fleet(instance):
    with running_fleet(instance, 2) as running:
        yield running


@pytest.fixture
def fleet(module_fleet):
    yield module_fleet
    for worker in list(module_fleet.workers):
        worker.failpoints.disarm_all()
        worker.process.send_signal(signal.SIGCONT)
        if worker.process.poll() is not None:
            module_fleet.start()


@pytest.fixture
def session(instance, fleet):
    with instance.connect(options="-c gobble.distribute=always") as opened:
        yield opened


def rows_by_worker(scan):
    return {share["Worker"]: share["Rows Read"] for share in scan["Worker Shares"]}


@pytest.mark.parametrize(
    ("sql", "workers"),
    [
        ("SELECT k, avg(n) FROM big GROUP BY k", 3),
        ("SELECT count(DISTINCT k), percentile_disc(0.5) WITHIN GROUP (ORDER BY k) FROM big", 3),
        ("SELECT n FROM big WHERE n % 1000 = 0", 3),
        ("SELECT n FROM big ORDER BY ref LIMIT 10", 3),
        ("SELECT n FROM big WHERE ref = md5('77')", 1),
        ("SELECT sum(n) FROM big WHERE n < 5000", 1),
        ("SELECT k, count(*) FROM big GROUP BY k", 1),
        ("SELECT n FROM big LIMIT 10", 1),
        ("SELECT n FROM big ORDER BY event_time DESC LIMIT 10", 1),
        ("SELECT n FROM big ORDER BY ref", 1),
        ("SELECT ref, count(*) FROM big GROUP BY ref", 1),
        ("SELECT count(DISTINCT ref) FROM big", 1),
    ],
)
def test_auto_spreads_only_what_pays(instance, session, sql, workers):
    session.execute("SET gobble.distribute = auto")
    assert instance.explain(sql, connection=session)["Workers"] == 1

    session.execute("SET gobble.distribute_rows = 20000")
    assert instance.explain(sql, connection=session)["Workers"] == workers

    session.execute("SET gobble.distribute = never")
    assert instance.explain(sql, connection=session)["Workers"] == 1


def test_a_read_plan_lists_each_block_once(instance, session):
    assert instance.explain(TOTALS, connection=session)["Workers"] == 3
    planning = "SELECT gobble.read_plan('big', '{n}', 'n % 2 < 2')"
    [(plan,)] = session.execute(planning)
    blocks = [[group["number"] for group in file["row_groups"]] for file in plan["files"]]
    assert sorted(blocks) == [list(range(29)), list(range(30))]

    session.execute("SET gobble.distribute = never")
    [(alone,)] = session.execute(planning)
    assert plan["files"] == alone["files"] and plan["pruning"]["row_groups_planned"] == 59


@pytest.mark.parametrize(
    "sql", [TOTALS, "SELECT count(*) FROM big", "SELECT n FROM big WHERE ref = md5('77')"]
)
def test_a_shared_segment_counts_once(instance, session, sql):
    spread, whole = instance.explain(sql, connection=session), instance.explain(sql)
    assert [spread[name] for name in FIGURES] == [whole[name] for name in FIGURES]


def test_rollups_serve_each_part(instance, session, dataset):
    rollups = {"by_k": {"by": ["k"], "doubles": ["x"], "seconds": 3600}}
    columns = {"k": "bigint", "x": "double precision"}
    create_dataset(session, dataset, columns, block_rows=500, rollups=rollups)
    rows = "SELECT i % 3 AS k, i / 4.0::float8 AS x FROM generate_series(1, 6000) i"
    session.execute(f"INSERT INTO {dataset} (k, x) {rows}")
    instance.seal(dataset)

    sql = "SELECT k, count(*), avg(x), max(x) FROM {} AS t GROUP BY k ORDER BY k"
    assert session.execute(sql.format(dataset)).fetchall() == instance.query(
        sql.format(f"({rows})")
    )
    scan = instance.explain(sql.format(dataset), connection=session)
    assert (scan["Workers"], scan["Row Groups from Rollups"]) == (3, 12)


def test_shares_are_even_and_stay_over_a_restart(instance, fleet, session):
    scan = instance.explain(TOTALS, connection=session)
    shares = scan["Worker Shares"]
    assert sum(share["Rows Read"] for share in shares) == ROWS
    assert all(abs(share["Share"] - 1 / 3) < 0.05 for share in shares)
    assert all(0 < share["Utilisation"] <= 1 for share in shares)

    fleet.workers[0].end(signal.SIGKILL)
    fleet.start()
    again = instance.explain(TOTALS, connection=session)
    assert (again["Workers"], again["Object Requests"], again["Task Retries"]) == (3, 0, 0)


def test_text_plan_and_query_log_show_each_worker(instance, fleet, session):
    sql = "SELECT max(n % 11) AS logged FROM big"
    lines = [line for (line,) in session.execute(f"EXPLAIN (ANALYZE) {sql}".encode())]
    assert sum("Worker 127.0.0.1:" in line and "utilisation=" in line for line in lines) == 3

    logged = "SELECT workers, worker_shares FROM gobble.query_log WHERE query LIKE '%AS logged%'"
    [(workers, shares)] = wait_until(lambda: instance.query(logged), "the query is logged")
    assert workers == 3
    assert {int(share["worker"].split(":")[1]) for share in shares} == fleet.ports()
    assert sum(share["rows_read"] for share in shares) == ROWS


def test_small_queries_share_a_cache_until_its_worker_is_busy(instance, fleet):
    def worker():
        [name] = rows_by_worker(instance.explain("SELECT n FROM big WHERE ref = md5('77')"))
        return name

    [usual] = {worker() for _ in range(6)}
    threads = instance.value("SELECT max(threads) FROM gobble.worker", admin=True)
    with instance.connect() as hog, hog.transaction():
        for number in range(threads):
            hog.execute(f"DECLARE c{number} CURSOR FOR SELECT m FROM big; FETCH c{number}")
        assert worker() != usual


@pytest.mark.parametrize("point", POINTS[:2])
@pytest.mark.parametrize("action", ["kill", "fail"])
def test_a_lost_part_runs_elsewhere(fleet, session, point, action):
    victim = fleet.workers[0]
    victim.failpoints.arm(point, action)
    assert session.execute(TOTALS).fetchall() == RIGHT_TOTALS
    assert victim.failpoints.reached(point)
    if action == "kill":
        victim.process.wait()


def test_a_lost_merge_runs_elsewhere(instance, fleet, session):
    everywhere = [instance.failpoints, *(worker.failpoints for worker in fleet.workers)]

    def mergers():
        return [failpoints for failpoints in everywhere if failpoints.reached("worker.merge")]

    with ThreadPoolExecutor() as pool:
        for failpoints in everywhere:
            failpoints.arm("worker.merge", "pause")
        running = pool.submit(instance.explain, TOTALS, connection=session)
        [merger] = wait_until(mergers, "the merge begins")
        merger.arm("worker.merge", "fail")
        for failpoints in everywhere:
            if failpoints is not merger:
                failpoints.disarm("worker.merge")
        assert running.result()["Task Retries"] == 1

    assert session.execute(TOTALS).fetchall() == RIGHT_TOTALS
    merger.disarm("worker.merge")


@pytest.mark.parametrize("ending", ["", "LIMIT 50000", "ORDER BY n"])
def test_no_row_arrives_twice(fleet, session, ending):
    with session.transaction():
        session.execute(f"DECLARE c CURSOR FOR SELECT n, m FROM big {ending}")
        rows = session.execute("FETCH 5000 FROM c").fetchall()
        for worker in fleet.workers:
            worker.end(signal.SIGKILL)
        rows += session.execute("FETCH ALL FROM c").fetchall()
    assert len(rows) == len({n for n, _ in rows}) == (50000 if "LIMIT" in ending else ROWS)


@pytest.mark.parametrize("mode", ["always", "never"])
def test_rows_held_past_work_mem_keep_their_order(session, mode):
    session.execute(f"SET gobble.distribute = {mode}; SET work_mem = '64kB'")
    rows = session.execute("SELECT n, ref FROM big ORDER BY n DESC OFFSET 10").fetchall()
    assert [n for n, _ in rows] == list(range(ROWS - 10, 0, -1))


def test_a_stalled_worker_is_left_and_then_shunned(instance, fleet, session):
    session.execute("SET gobble.worker_timeout = '1s'")
    stalled = f"127.0.0.1:{fleet.workers[0].port()}"
    fleet.workers[0].process.send_signal(signal.SIGSTOP)

    scan = instance.explain(TOTALS, connection=session)
    assert scan["Task Retries"] >= 1
    assert stalled not in rows_by_worker(scan) and sum(rows_by_worker(scan).values()) == ROWS
    assert session.execute(TOTALS).fetchall() == RIGHT_TOTALS


def test_a_slow_task_is_not_taken_for_a_stalled_one(instance, fleet, session):
    """Had it been moved, the query would have ended well before its timeout."""
    session.execute("SET gobble.worker_timeout = '3s'; SET statement_timeout = '4s'")
    fleet.workers[0].failpoints.arm("worker.task", "pause")
    with pytest.raises(psycopg.errors.QueryCanceled):
        session.execute(TOTALS)


def test_a_slow_merge_is_not_taken_for_a_stalled_one(instance, fleet, session):
    """Its partial rows fill the socket. Had it been moved, a second worker would have begun it."""
    session.execute("SET gobble.worker_timeout = '3s'")
    sql = "SELECT n, max(m) FROM big GROUP BY n ORDER BY 2, 1 LIMIT 1"
    everywhere = [instance.failpoints, *(worker.failpoints for worker in fleet.workers)]

    def mergers():
        return sum(failpoints.reached("worker.merge") for failpoints in everywhere)

    with ThreadPoolExecutor() as pool, ExitStack() as paused:
        for failpoints in everywhere:
            paused.enter_context(failpoints.armed("worker.merge", "pause"))
        running = pool.submit(session.execute, sql)
        wait_until(mergers, "the merge begins")
        wait([running], timeout=4)
        assert mergers() == 1
    assert running.result().fetchall() == [(1, "x" * 1000)]


def test_cancel_reaches_every_worker(instance, fleet, session):
    """A draining worker would outwait the test if it still had a task."""
    for worker in list(fleet.workers):
        worker.end()
        fleet.start("--drain-timeout=1h").failpoints.arm("worker.task", "pause")

    with ThreadPoolExecutor() as pool:
        running = pool.submit(session.execute, "SELECT m FROM big")
        for worker in fleet.workers:
            worker.failpoints.wait("worker.task")
        session.cancel_safe()
        assert isinstance(running.exception(), psycopg.errors.QueryCanceled)

    for worker in fleet.workers:
        worker.failpoints.disarm("worker.task")
        assert worker.end() == 0


def test_sigterm_gives_up_the_lease_and_finishes_the_task(instance, fleet, session):
    fleet.workers[0].end()
    leaver = fleet.start("--drain-timeout=1h")
    port = leaver.port()

    with ThreadPoolExecutor() as pool:
        with leaver.failpoints.armed("worker.task", "pause"):
            running = pool.submit(instance.explain, "SELECT n FROM big", connection=session)
            leaver.failpoints.wait("worker.task")
            leaver.process.terminate()
            wait_until(lambda: port not in fleet.ports(), "the lease is given up")
        assert f"127.0.0.1:{port}" in rows_by_worker(running.result())
    assert leaver.process.wait(60) == 0


def test_a_drain_that_runs_out_hands_the_task_over(fleet, session):
    fleet.workers[0].end()
    leaver = fleet.start("--drain-timeout=0s")
    with session.transaction():
        session.execute("DECLARE c CURSOR FOR SELECT m FROM big; MOVE 5000 IN c")
        assert leaver.end() == 0
        assert session.execute("MOVE ALL IN c").rowcount == ROWS - 5000


def test_workers_given_one_cache_folder_keep_apart(instance, fleet):
    twin = fleet.start(f"--cache={fleet.workers[0].cache}")
    ids = "SELECT count(*), count(DISTINCT cache_id) FROM gobble.worker WHERE lease_until > now()"
    assert instance.query(ids, admin=True) == [(4, 4)]
    assert (fleet.workers[0].cache / "worker-2/ranges").is_dir()
    twin.end()
    fleet.workers.remove(twin)


def test_the_quota_of_bytes_holds_for_all_parts_together(instance, session):
    sql = "SELECT max(ref) FROM big WHERE n % 2 < 2"
    needed = instance.explain(sql, connection=session)["Bytes Read"]
    set_quota = "SELECT gobble.set_quotas('main', %s)"
    instance.query(set_quota, [json.dumps({"query_bytes": needed * 3 // 4})], admin=True)
    try:
        with pytest.raises(psycopg.errors.ConfigurationLimitExceeded, match="query_bytes"):
            session.execute(sql)
    finally:
        instance.query(set_quota, [json.dumps({"query_bytes": None})], admin=True)


def test_scans_of_a_union_overlap(instance, fleet, connection):
    sql = "SELECT sum(n) FROM big WHERE k = 1 UNION ALL SELECT sum(n) FROM big WHERE k = 2"
    before = len(open_sockets(connection))
    with ThreadPoolExecutor() as pool, ExitStack() as paused:
        for role in (instance, *fleet.workers):
            paused.enter_context(role.failpoints.armed("worker.task", "pause"))
        running = pool.submit(connection.execute, sql)
        wait_until(lambda: len(open_sockets(connection)) == before + 2, "both scans have begun")
    assert running.result().fetchall() == [(sum(range(k, ROWS + 1, 7)),) for k in (1, 2)]


def test_overlapping_scans_can_be_cut_short_and_run_again(connection):
    connection.execute("SET statement_timeout = '60s'")
    sql = """SELECT i, (SELECT n FROM (SELECT n FROM big WHERE n = i UNION ALL
                                       SELECT n FROM big WHERE n = i + 0) AS both_scans LIMIT 1)
             FROM generate_series(1, 20) i"""
    assert connection.execute(sql).fetchall() == [(i, i) for i in range(1, 21)]


def test_a_union_of_hundreds_needs_few_connections(connection):
    branches = " UNION ALL ".join(f"SELECT n FROM big WHERE n = {n}" for n in range(1, 601))
    assert sorted(connection.execute(branches)) == [(n,) for n in range(1, 601)]
