# Packages and installing, with their checks. See docs/installing.md.

PREFIX ?= /usr/local
PG_CONFIG ?= pg_config
STAGE := build/package/tree
ARCHIVE = gobble-$$(build/gobble --version | cut -d ' ' -f 2)-linux-x86_64

# What `make test-pg17` runs: the tests that turn on the server's version.
EXTENSION_TESTS := $(addprefix tests/,catalog history partition query synopsis tenants tools)

.PHONY: extension-17 stage package install install-extension test-pg17 package-check

# An environment of its own for each environment file, which it keeps a copy of.
define create_environment
	@rm -rf $(@D)
	@scripts/create-environment "$(CURDIR)/$(@D)" $<
	@cp $< $@
endef

.deps/pg17/installed.yml: scripts/package/postgres-17.yml | deps
	$(create_environment)

extension-17: all .deps/pg17/installed.yml
	@ninja -C build lib/gobble-17.so

stage: extension-17
	@rm -rf $(STAGE)
	@umask 022 && python -m scripts.package.stage "$(DEPS)" build $(STAGE)

package: stage
	@name=$(ARCHIVE) && \
	tar -C $(STAGE) --owner=0 --group=0 --sort=name --transform="s,^,$$name/,S" \
		-czf build/$$name.tar.gz bin lib share && echo "Wrote build/$$name.tar.gz"

# Files are replaced rather than written over, so that a running instance keeps what it has open.
install: stage
	@umask 022 && mkdir -p "$(DESTDIR)$(PREFIX)" && \
	cp -RP --remove-destination $(STAGE)/* "$(DESTDIR)$(PREFIX)"
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/gobble"

# The pg_config on the user's own PATH, not the dependencies'.
install-extension: stage
	@PATH="$(OUTER_PATH)" $(STAGE)/bin/gobble-install-extension "$(PG_CONFIG)"

# `make test-pg17 EXTENSION_TESTS=tests/catalog` runs a part.
test-pg17: stage $(NODE_DRIVER)
	@$(STAGE)/bin/gobble-install-extension .deps/pg17/bin/pg_config
	@GOBBLE_TEST_POSTGRES="$(CURDIR)/.deps/pg17/bin" pytest -q --numprocesses=4 --dist=loadfile \
		--ignore=tests/query/test_sanitized.py $(EXTENSION_TESTS)

package-check: package
	@pytest -q tests/packages/check_packages.py
