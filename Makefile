# The front door. Meson does the building; every tool comes from .deps/env.

# Resolved as each recipe runs, since .deps/env may be a link that `deps` has only just made.
DEPS = $(or $(realpath .deps/env),.deps/env)
OUTER_PATH := $(PATH)
export PATH = $(DEPS)/bin:$(OUTER_PATH)
export CC := x86_64-conda-linux-gnu-gcc
export CXX := x86_64-conda-linux-gnu-g++
export PKG_CONFIG_PATH = $(DEPS)/lib/pkgconfig
SANITIZERS := -Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false

# `make lint-c FILES="src/store/*.c"` checks only those; `make test TESTS=tests/store` likewise.
FILES ?= $(shell find src tests -name '*.[ch]' -o -name '*.cpp')
TESTS ?= tests
SECONDS ?= 600

# OpenTelemetry's exporters, for the tests, and eslint.
EXPORTERS := tests/otlp/node_modules/.installed

# The web console: its libraries and tools, and the bundle that the gateway serves.
WEB_TOOLS := web/node_modules/.installed
CONSOLE := share/gobble/console/index.html

.PHONY: bench-console
.PHONY: all deps demo sanitized fuzz test lint lint-c lint-python lint-javascript format bench \
	scale-check bench-ingest bench-catalog bench-layouts file-check compaction-check \
	bench-advice bench-workers tenant-check bench-plan spark-check soak clean

all: build/build.ninja build/$(CONSOLE)
	@ninja -C build

deps:
	@scripts/install-deps

# Meson reports errors on standard output, which is shown only if it fails.
setup = output=$$(meson setup $(@D) -Ddeps="$(DEPS)" $(1)) || { echo "$$output"; false; }

build/build.ninja: | deps
	@$(call setup)

build-sanitized/build.ninja: | deps
	@$(call setup,$(SANITIZERS))

# libFuzzer needs Clang, which borrows GCC's sysroot and libraries.
CLANG_FLAGS = --sysroot=$$($(CC) -print-sysroot) \
	--gcc-install-dir=$$(dirname $$($(CC) -print-libgcc-file-name)) -B$(DEPS)/x86_64-conda-linux-gnu/bin

build-fuzz/build.ninja: | deps
	@flags="$(CLANG_FLAGS)"; export CC="clang-22 $$flags" CXX="clang++-22 $$flags"; \
	$(call setup,$(SANITIZERS) -Dfuzz=true -Dwerror=false -Dwarning_level=0)

%/node_modules/.installed: %/package.json | deps
	@npm install --prefix $* --no-package-lock --no-audit --ignore-scripts --silent
	@touch $@

build/$(CONSOLE) build-sanitized/$(CONSOLE): $(WEB_TOOLS) $(shell find web/src)
	@rm -rf $(@D)
	@npm run --prefix web --silent bundle -- --outdir="$(CURDIR)/$(@D)"

demo: all
	@scripts/demo

sanitized: build-sanitized/build.ninja build-sanitized/$(CONSOLE)
	@ninja -C build-sanitized

# The tests mostly wait for servers, so there are more processes than cores. They run nearly as
# nice as can be, or one test's work would starve the keeper of another, which lowers its priority.
test: all sanitized $(EXPORTERS)
	@nice -n 17 pytest -q --numprocesses=4 --dist=loadfile $(TESTS)

# `make fuzz TARGETS="json logs" SECONDS=60` runs only those, for a minute each.
fuzz: build-fuzz/build.ninja
	@scripts/fuzz $(SECONDS) $(TARGETS)

lint: lint-python lint-javascript lint-c

lint-c: all
	@scripts/lint-c $(FILES)

lint-python: deps
	@ruff format --check --quiet .
	@ruff check --quiet .
	@mypy --no-error-summary scripts benchmarks tests/conftest.py tests/harness tests/soak/run.py \
		tests/manual/reference.py
	@mypy --no-error-summary --package polygobble

lint-javascript: $(EXPORTERS) $(WEB_TOOLS)
	@npm run --prefix web --silent lint
	@cd tests/otlp && node_modules/.bin/eslint --max-warnings=0 .

format: deps $(WEB_TOOLS)
	@npm run --prefix web --silent format
	@clang-format -i $(FILES)
	@ruff check --quiet --fix-only --select=I .
	@ruff format --quiet .

# All take options, as in `make bench ARGS="--events 1000000 --reuse"`; ARGS=--help lists them.
bench: all
	@PYTHONPATH=tests python -m benchmarks.bench $(ARGS)

bench-ingest: all
	@PYTHONPATH=tests python -m benchmarks.ingest $(ARGS)

bench-workers: all
	@PYTHONPATH=tests python -m benchmarks.bench_workers $(ARGS)

scale-check: all
	@PYTHONPATH=tests python -m benchmarks.scale_check $(ARGS)

bench-advice: all
	@PYTHONPATH=tests python -m benchmarks.advice $(ARGS)

bench-catalog: all
	@PYTHONPATH=tests python -m benchmarks.catalog_scale $(ARGS)

bench-console: all
	@PYTHONPATH=tests python -m benchmarks.console $(ARGS)

bench-layouts: all
	@PYTHONPATH=tests python -m benchmarks.layouts $(ARGS)

bench-plan: all
	@PYTHONPATH=tests:connectors python -m benchmarks.read_plan $(ARGS)

.deps/spark/installed.yml: tests/spark/environment.yml
	@rm -rf $(@D)
	@scripts/create-environment "$(CURDIR)/$(@D)" $<
	@cp $< $@

spark-check: all .deps/spark/installed.yml
	@.deps/spark/bin/pytest -q tests/spark/check_*.py $(ARGS)

file-check: all
	@PYTHONPATH=tests python -m benchmarks.file_check $(ARGS)

compaction-check: all
	@PYTHONPATH=tests python -m benchmarks.compaction_check $(ARGS)

tenant-check: all
	@PYTHONPATH=tests python -m benchmarks.tenants $(ARGS)

soak: all
	@PYTHONPATH=tests python -m soak.run $(ARGS)

include scripts/package/targets.mk

clean:
	rm -rf build build-sanitized build-fuzz
