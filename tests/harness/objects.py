"""An instance's store, as an operator reaches it: a folder, or a prefix of a bucket on MinIO."""

from dataclasses import dataclass
from pathlib import Path

from harness.instance import Instance
from harness.minio import Minio


@dataclass
class Objects:
    url: str
    minio: Minio | None

    @classmethod
    def of(cls, instance: Instance, minio: Minio | None = None) -> "Objects":
        url = instance.value("SELECT store_url FROM gobble.instance")
        return cls(url, minio if url.startswith("s3://") else None)

    def _path(self, key: str) -> str:
        return f"{self.url.removeprefix('s3:/')}/{key}"

    def list_keys(self, extension: str = "") -> set[str]:
        if self.minio:
            bucket, _, prefix = self._path("")[1:].partition("/")
            found = [
                k.removeprefix(prefix) for k in self.minio.keys(bucket) if k.startswith(prefix)
            ]
        else:
            paths = (path for path in Path(self.url).rglob("*") if path.is_file())
            found = [str(path.relative_to(self.url)) for path in paths]
        return {key for key in found if key.endswith(extension)}

    def read(self, key: str) -> bytes:
        if self.minio:
            return self.minio.request("GET", self._path(key))
        return Path(self._path(key)).read_bytes()

    def write(self, key: str, content: bytes) -> None:
        if self.minio:
            self.minio.request("PUT", self._path(key), body=content)
        else:
            Path(self._path(key)).parent.mkdir(parents=True, exist_ok=True)
            Path(self._path(key)).write_bytes(content)

    def delete(self, key: str) -> None:
        if self.minio:
            self.minio.request("DELETE", self._path(key))
        else:
            Path(self._path(key)).unlink()

    def begin_upload(self, key: str) -> None:
        if self.minio:
            self.minio.request("POST", self._path(key), {"uploads": ""})
        else:
            self.write(f"{key}.partial", b"")

    def has_upload(self, key: str) -> bool:
        if self.minio:
            bucket, _, whole_key = self._path(key)[1:].partition("/")
            return bool(self.minio.open_uploads(bucket, whole_key))
        return Path(self._path(f"{key}.partial")).exists()
