"""A listing names all that is under the store's prefix, and nothing else."""

from urllib.parse import urlsplit

import pytest
from store_tool import REFUSED, fails

from harness.proxy import Reply


@pytest.fixture(params=["folder", "s3"])
def root(request, tmp_path, bucket):
    return f"{tmp_path}/stores" if request.param == "folder" else f"s3://{bucket}"


@pytest.mark.parametrize("suffix", ["", "/"])
def test_neighbours_are_left_out(open_store, root, suffix):
    store, neighbour = open_store(f"{root}/p{suffix}"), open_store(f"{root}/p2/")
    assert store.listing() == []
    store.put("a/b&<c>", b"123")
    store.put("d", b"")
    neighbour.put("a/theirs", b"1")

    assert store.listing("d") == ["object a/b&<c> 3", "object d 0"]
    assert store.listing() == ["object a/b&<c> 3"]
    assert neighbour.listing() == ["object a/theirs 1"]


def test_an_unfinished_upload_is_listed_and_can_be_abandoned(open_store, root, minio, tmp_path):
    store = open_store(f"{root}/p")
    store.put("a", b"whole")
    for name in ("p/a", "p2/b"):
        if root.startswith("s3:"):
            minio.request("POST", f"/{urlsplit(root).netloc}/{name}", {"uploads": ""})
        else:
            (tmp_path / "stores" / name).parent.mkdir(exist_ok=True)
            (tmp_path / "stores" / f"{name}.partial").touch()

    assert store.listing("a") == ["object a 5", "upload a 0"]
    assert store.listing() == []
    assert open_store(f"{root}/p2").listing() == ["upload b 0"]


def test_a_folder_of_more_than_a_page(open_store, tmp_path):
    for number in range(1001):
        (tmp_path / f"many/{number % 7}").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"many/{number % 7}/{number}").touch()
    assert len(set(open_store(f"{tmp_path}/many").listing())) == 1001


def page(numbers, token=None):
    entries = "".join(f"<Contents><Key>prefix/{n}</Key><Size>1</Size></Contents>" for n in numbers)
    onward = f"<NextContinuationToken>{token}</NextContinuationToken>" if token else ""
    truncated = "false" if token is None else "true"
    return Reply(
        200, {}, f"<R><IsTruncated>{truncated}</IsTruncated>{onward}{entries}</R>".encode()
    )


def test_a_continuation_token_is_escaped_as_aws_demands(open_store, proxy):
    def strictly(exchange):
        query = dict(pair.split("=", 1) for pair in urlsplit(exchange.path).query.split("&"))
        pages = {None: page(range(1000), "a/b+c="), "a%2Fb%2Bc%3D": page([1000])}
        exchange.answer(pages.get(query.get("continuation-token"), Reply(400, {}, b"")))

    proxy.inject(strictly, on="GET list-type")
    listing = open_store(port=proxy.server_port).listing()
    # MinIO lists the unfinished uploads of every bucket, other tests' among them.
    objects = [entry for entry in listing if entry.startswith("object")]
    assert objects == sorted(f"object {n} 1" for n in range(1001))


@pytest.mark.parametrize("token", ["", "again"])
def test_a_listing_that_cannot_go_on_is_refused(open_store, proxy, token):
    proxy.inject(lambda exchange: exchange.answer(page([1], token)), on="GET list-type")
    with fails(REFUSED, "does not say how to go on"):
        open_store(port=proxy.server_port).listing()
