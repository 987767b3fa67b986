# The front door. Meson does the building; every tool comes from .deps/env.

DEPS := $(realpath .)/.deps/env
export PATH := $(DEPS)/bin:$(PATH)
export CC := x86_64-conda-linux-gnu-gcc
export CXX := x86_64-conda-linux-gnu-g++
export PKG_CONFIG_PATH := $(DEPS)/lib/pkgconfig

.PHONY: all deps sanitized test format clean

all: build/build.ninja
	@ninja -C build

deps:
	@scripts/install-deps

build/build.ninja: | deps
	@meson setup build -Ddeps="$(DEPS)" >/dev/null

build-sanitized/build.ninja: | deps
	@meson setup build-sanitized -Ddeps="$(DEPS)" -Doptimization=1 \
		-Db_sanitize=address,undefined -Db_lundef=false >/dev/null

sanitized: build-sanitized/build.ninja
	@ninja -C build-sanitized

test: all sanitized
	@pytest tests

format: deps
	@git ls-files -z -co --exclude-standard '*.c' '*.h' '*.cpp' | xargs -0 clang-format -i
	@ruff format --quiet .

clean:
	rm -rf build build-sanitized
