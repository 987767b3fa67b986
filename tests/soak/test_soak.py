"""A short run of `make soak`."""

from soak.run import soak


def test_a_short_soak(tmp_path, minio):
    done = soak(tmp_path, minio, seconds=25, seed=1, fills_disk=False)
    assert done["faults"] > 0
    assert done["work"]["answers checked"] > 0 and done["work"]["deletes"] > 0
