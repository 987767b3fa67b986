"""What every kind of store promises."""

import random

import pytest
from store_tool import CORRUPT, INVALID, NOT_FOUND, REFUSED, fails

MIB = 1 << 20


@pytest.fixture(params=["folder", "s3"])
def store(request, open_store, tmp_path):
    return open_store(tmp_path / "new/root") if request.param == "folder" else open_store()


@pytest.mark.parametrize("size", [0, 1, 8 * MIB, 16 * MIB + 1])
def test_an_object_comes_back_as_it_was_put(store, size):
    content = random.Random(size).randbytes(size)
    store.put("tenant/a.parquet", content)
    assert store.size("tenant/a.parquet") == size
    assert store.read("tenant/a.parquet", (0, size)) == content


def test_many_ranges_are_each_filled(store):
    draw = random.Random(1)
    content = draw.randbytes(MIB)
    ranges = [(draw.randrange(MIB - 5000), draw.randrange(5000)) for _ in range(100)]
    store.put("a", content)
    assert store.read("a", *ranges) == b"".join(content[at : at + size] for at, size in ranges)


def test_any_text_may_be_in_a_key(store):
    keys = ["a b+c", "a%20b+c", "é/日本", "x?y=1&z#", "~*'\"<>;:@", "%2e%2e/a", "..a/b.."]
    for key in keys:
        store.put(key, key.encode())
    for key in keys:
        assert store.read(key, (0, store.size(key))) == key.encode()


def test_no_key_leaves_the_root(store):
    for key in [
        "",
        "/a",
        "a/",
        "a//b",
        "..",
        "../a",
        "a/../../b",
        "./a",
        "a\\b",
        "a\x07",
        "a" * 800,
    ]:
        with fails(INVALID, ""):
            store.put(key, b"x")
        with fails(INVALID, ""):
            store.read(key, (0, 1))
        with fails(INVALID, ""):
            store.delete(key)


def test_a_deleted_object_is_not_found_and_may_be_deleted_again(store):
    store.put("t/a", b"x")
    store.delete("t/a")
    store.delete("t/a")
    with fails(NOT_FOUND, "t/a"):
        store.size("t/a")
    with fails(NOT_FOUND, "t/a"):
        store.read("t/a", (0, 1))
    assert store.absent("t/a", (0, 1)) == [True]


def test_a_range_past_the_end_is_damage(store):
    store.put("t/a", b"0123456789")
    for past_the_end in [(5, 6), (10, 1)]:
        with fails(CORRUPT, "t/a.*shorter"):
            store.read("t/a", past_the_end)
    assert store.absent("t/a", (5, 6), (5, 5), (10, 1)) == [True, False, True]


def test_a_folder_that_cannot_be_written_is_named(open_store, tmp_path):
    (tmp_path / "file").touch()
    with fails(REFUSED, "file/a: Not a directory"):
        open_store(tmp_path / "file").put("a", b"x")


def test_deleting_clears_what_a_killed_writer_left(open_store, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "a.partial").write_text("half")
    store = open_store(f"file://{root}")
    with fails(NOT_FOUND, ""):
        store.size("a")
    store.delete("a")
    assert list(root.iterdir()) == []
