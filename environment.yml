# Everything native that the build, the servers and the tests need.
channels:
  - conda-forge
dependencies:
  # Runtime
  - postgresql=18
  - libduckdb=1.5.1
  - simdjson=4.6
  - libmicrohttpd=1.0
  - libnghttp2=1.68
  - gnutls=3.8
  - libcurl=8
  - librdkafka=2.14
  - openssl=3
  - zstd=1.5
  - zlib=1.3
  - xxhash=0.8
  - icu=78
  # Build. PostgreSQL's server headers need the 2.17 sysroot, which also makes binaries portable.
  - gcc_linux-64=16
  - gxx_linux-64=16
  - sysroot_linux-64=2.17
  - meson=1.12
  - ninja=1.13
  - pkg-config=0.29
  - nodejs=26
  # Tests and lint
  - python=3.11
  - cmocka=2.0
  - pytest=9
  - pytest-xdist=3
  - psycopg=3.3
  - h2=4
  - hypothesis=6
  - msgpack-python=1.2
  - prometheus_client=0.*
  - pyarrow=24
  - botocore=1.43
  - minio-server=2025.01
  - seaweedfs=4.18
  - ruff=0.16
  - mypy=2
  - clang-tools=22.1
  - clang-22=22.1  # holds the compiler's own headers, which clang-tidy needs
  - compiler-rt22=22.1  # libFuzzer
