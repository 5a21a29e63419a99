# Each target first installs what it lacks: see tests/setup/install.

.PHONY: run build test lint bench dist check-dist

INSTALL = tests/setup/install
# Expanded after the install step has had its chance to fetch WebKitGTK.
WINDOWLESS = $(shell $(INSTALL) has-window || echo --no-default-features)
EXAMPLE = target/example-book

# Opens the app on a made-up book, which stays until you delete it. ARGS are passed on, as in `make run ARGS=--browser`.
run: install-build
	cargo build --profile quick -p bxp-gui -p bxp-cli $(WINDOWLESS)
	@test -d $(EXAMPLE) || server/example-book/make target/quick/bxp-cli $(EXAMPLE)
	@echo "Drop the new month on the window: the files in $(abspath $(EXAMPLE))/december"
	@target/quick/bxp-gui --book $(EXAMPLE)/book $(ARGS)

build: install-build
	cargo build --release --workspace $(WINDOWLESS)

# The same random cases on every run. Another seed tries others.
export PROPTEST_RNG_SEED ?= 7

test: install-test
	cargo build --workspace $(WINDOWLESS)
	cargo test --workspace $(WINDOWLESS)
	BXP_WINDOWLESS=$(WINDOWLESS) node --test --test-concurrency=2 $(wildcard tests/*/*.test.js)

PYTHON_SOURCES = $(shell git ls-files '*.py')

lint: install-lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets $(WINDOWLESS) -- -D warnings
	cargo clippy -p bxp-gui --no-default-features -- -D warnings
	cargo fmt --manifest-path tests/fuzz/Cargo.toml --check
	cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir target -- -D warnings
	npx eslint .
	npx tsc
	$(if $(PYTHON_SOURCES),.venv/bin/ruff check $(PYTHON_SOURCES))
	$(if $(PYTHON_SOURCES),.venv/bin/mypy --strict --ignore-missing-imports $(PYTHON_SOURCES))

# BENCH is passed on, as in `make bench BENCH="--peers polars --only trades"`. See tests/bench/README.md.
bench: build install-bench
	@tests/bench/run $(BENCH)

# Leaves the packages in target/dist. With PROFILE=dev they hold debug builds.
dist: install-dist
	.ci/dist $(WINDOWLESS)

check-dist: dist install-check-dist
	tests/dist/check $(WINDOWLESS)

install-%:
	@$(INSTALL) $*
