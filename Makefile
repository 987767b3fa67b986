# The front door. Meson does the building; every tool comes from .deps/env.

DEPS := $(realpath .)/.deps/env
export PATH := $(DEPS)/bin:$(PATH)
export CC := x86_64-conda-linux-gnu-gcc
export CXX := x86_64-conda-linux-gnu-g++
export PKG_CONFIG_PATH := $(DEPS)/lib/pkgconfig

# `make lint-c FILES="src/store/*.c"` checks only those; `make test TESTS=tests/store` likewise.
sources = $(shell git ls-files -co --exclude-standard $(1))
FILES ?= $(call sources,'*.c' '*.h' '*.cpp')
TESTS ?= tests

.PHONY: all deps demo sanitized test lint lint-c lint-python format bench scale-check clean

all: build/build.ninja
	@ninja -C build

deps:
	@scripts/install-deps

build/build.ninja: | deps
	@meson setup build -Ddeps="$(DEPS)" >/dev/null

build-sanitized/build.ninja: | deps
	@meson setup build-sanitized -Ddeps="$(DEPS)" -Doptimization=1 \
		-Db_sanitize=address,undefined -Db_lundef=false >/dev/null

demo: all
	@scripts/demo

sanitized: build-sanitized/build.ninja
	@ninja -C build-sanitized

test: all sanitized
	@pytest -q --numprocesses=2 --dist=loadfile $(TESTS)

lint: lint-python lint-c

lint-c: all
	@scripts/lint-c $(FILES)

lint-python: deps
	@ruff format --check --quiet .
	@ruff check --quiet .
	@mypy --no-error-summary $(call sources,'*.py' ':!tests') tests/conftest.py tests/harness/instance.py tests/harness/proxy.py tests/harness/minio.py

format: deps
	@clang-format -i $(FILES)
	@ruff check --quiet --fix-only --select=I .
	@ruff format --quiet .

# Both take options, as in `make bench ARGS="--events 1000000 --reuse"`; ARGS=--help lists them.
bench: all
	@PYTHONPATH=tests python -m benchmarks.bench $(ARGS)

scale-check: all
	@PYTHONPATH=tests python -m benchmarks.scale_check $(ARGS)

clean:
	rm -rf build build-sanitized
