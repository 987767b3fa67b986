# What `make deploy-check` reads deploy/ with.
channels:
  - conda-forge
dependencies:
  - docker-compose=5
  - kubernetes-client=1
  - prometheus=2
