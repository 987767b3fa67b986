# What `make spark-check` runs in. Java and Spark are too large for every checkout to install.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pyspark=4.1
  - openjdk=21
  - pyarrow=24
  - botocore=1.43
  - python-duckdb=1.5.1
  - pytest=9
  - psycopg=3.3
