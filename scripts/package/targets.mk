# Packages, installing and other people's tools, with their checks. See docs/installing.md.

PREFIX ?= /usr/local
PG_CONFIG ?= pg_config
PROCESSES ?= 4
JDBC_JAR ?= /usr/share/java/postgresql.jar
STAGE := build/package/tree
ARCHIVE = gobble-$$(build/gobble --version | cut -d ' ' -f 2)-linux-x86_64

# What `make test-pg17` runs: the tests that turn on the server's version.
EXTENSION_TESTS := \
	$(addprefix tests/,catalog history optimizer partition query synopsis tenants tools)

# node-postgres, the linters of deploy/, and eslint.
TOOLS_NPM := tests/tools/node_modules/.installed

.PHONY: extension-17 stage package install install-extension reference lint-tools test-pg17 \
	package-check driver-check deploy-check

# An environment of its own for each environment file, which it keeps a copy of.
define create_environment
	@rm -rf $(@D)
	@scripts/create-environment "$(CURDIR)/$(@D)" $<
	@cp $< $@
endef

.deps/pg17/installed.yml: scripts/package/postgres-17.yml | deps
	$(create_environment)

.deps/deploy/installed.yml: tests/tools/deploy-tools.yml | deps
	$(create_environment)

$(TOOLS_NPM): tests/tools/package.json | deps
	@npm install --prefix tests/tools --no-package-lock --no-audit --ignore-scripts --silent
	@touch $@

test: $(TOOLS_NPM)

lint-javascript: lint-tools

lint-tools: $(TOOLS_NPM)
	@cd tests/tools && node_modules/.bin/eslint --max-warnings=0 .

# Rewrites the generated part of docs/reference.md.
reference: all
	@PYTHONPATH=tests python -m manual.reference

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
test-pg17: stage $(TOOLS_NPM)
	@$(STAGE)/bin/gobble-install-extension .deps/pg17/bin/pg_config
	@GOBBLE_TEST_POSTGRES="$(CURDIR)/.deps/pg17/bin" nice -n 17 pytest -q --numprocesses=$(PROCESSES) \
		--dist=loadfile --ignore=tests/query/test_sanitized.py $(EXTENSION_TESTS)

# Builds a clone of HEAD, with dependencies of its own.
package-check: deps
	@pytest -q tests/packages/check_packages.py

# Needs a JDK, and the driver: Debian's libpostgresql-jdbc-java, or JDBC_JAR.
driver-check: all $(TOOLS_NPM)
	@GOBBLE_TEST_JDBC="$(JDBC_JAR)" pytest -q tests/tools/test_drivers.py

# Needs systemd-analyze.
deploy-check: stage $(TOOLS_NPM) .deps/deploy/installed.yml
	@pytest -q tests/tools/check_deploy.py
