# `run`, `build`, `install` and `test` need only Rust, git and a C compiler. The other targets also
# install programs into target/, with micromamba where there is one: see .ci/install.

REPO ?= fixtures/node_typescript_helm
PREFIX ?= $(or $(CARGO_HOME),$(HOME)/.cargo)
FUZZ_SECONDS ?= 180

# wasmtime takes minutes to build, so all targets share one profile and one set of features.
ALL := --release --locked
# This adds `codegenie-fleet`, for which the host's crates are built again, with more features.
CLUSTER := $(ALL) --workspace
GUEST := wasm32-wasip2
PROBES := $(patsubst probes/%/component.rs,%,$(wildcard probes/*/component.rs))
export PATH := $(CURDIR)/target/tools/bin:$(PATH)

.PHONY: run build install dist test test-all cluster cluster-build cluster-install bench bench-cluster fuel lint fence deny advisories coverage generated fuzz guest-target script-tools test-tools cluster-tools

run: build
	target/release/codegenie gather "$(REPO)"

build: guest-target
	cargo build $(ALL) --bin codegenie

install: build
	install -d "$(PREFIX)/bin"
	install target/release/codegenie "$(PREFIX)/bin/codegenie"

dist: build
	packaging/tarball target/release/codegenie target/dist

test: guest-target
	cargo test $(ALL) --no-fail-fast

# Adds the tests against real outside programs. One that is missing fails its test.
test-all: test test-tools cluster-tools
	cargo test $(ALL) --no-fail-fast --test binary -- --ignored
	cargo test $(CLUSTER) --no-fail-fast --bin codegenie-fleet --test cluster

# Temporal's dev server, PostgreSQL and two workers, on loopback.
cluster: cluster-build cluster-tools
	cluster/dev/up target/release/codegenie-fleet target/cluster

cluster-build: guest-target
	cargo build $(CLUSTER) --bin codegenie-fleet

cluster-install: cluster-build
	install -d "$(PREFIX)/bin"
	install target/release/codegenie-fleet "$(PREFIX)/bin/codegenie-fleet"

# REPOS is a folder of repositories to measure in place of generated ones.
bench: guest-target script-tools
	cargo build $(ALL) --bin codegenie --example native
	python3 -B bench/run.py target/release/codegenie target/release/examples/native $(REPOS)
	python3 -B bench/scale.py target/release/codegenie
	python3 -B bench/research.py target/release/codegenie
	python3 -B bench/fleet.py target/release/codegenie

bench-cluster: build cluster-build script-tools cluster-tools
	python3 -B bench/cluster.py target/release

fuel: build script-tools
	python3 -B bench/fuel.py target/release/codegenie

lint: guest-target script-tools
	cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 || rustup component add clippy rustfmt
	git ls-files -z '*.rs' | xargs -0 rustfmt --check --edition 2024
	cargo clippy $(CLUSTER) --all-targets -- -D warnings
	cargo clippy $(ALL) --no-default-features --bin codegenie -- -D warnings
	cargo clippy --locked --target $(GUEST) -p codeowners -p pubspec -p misfit -p probe -- -D warnings
	cargo clippy --locked --target $(GUEST) $(foreach probe,$(PROBES),-p codegenie-probe-$(subst _,-,$(probe)) --example $(probe)) --lib -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	probes/examples/check-scripts lint
	.ci/install actionlint shellcheck
	actionlint
	git grep -lzE '^#!/(bin/sh|usr/bin/env bash)' | xargs -0 shellcheck

fence:
	.ci/fence

deny:
	.ci/install cargo-deny
	cargo deny --locked check licenses sources

advisories:
	.ci/install cargo-deny
	cargo deny --locked check advisories

coverage: guest-target test-tools
	.ci/install cargo-llvm-cov
	rustup component add llvm-tools
	cargo llvm-cov $(ALL) --ignore-filename-regex '/tests(/|\.rs)' --fail-under-lines 90 -- --include-ignored

# The probes' schemas come first, since the binary embeds them. Review the difference before you commit it.
generated: guest-target
	CODEGENIE_UPDATE=1 cargo test $(ALL) --lib is_up_to_date
	CODEGENIE_UPDATE=1 INSTA_UPDATE=always cargo test $(ALL) --test binary -- is_up_to_date snapshot

fuzz:
	.ci/install cargo-fuzz
	for target in $$(cargo fuzz list); do \
	  mkdir -p fuzz/corpus/$$target && \
	  cargo fuzz run --sanitizer none $$target fuzz/corpus/$$target fuzz/seeds fixtures -- \
	    -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=5 || exit 1; \
	done

guest-target:
	@test -d "$$(rustc --print target-libdir --target $(GUEST))" || rustup target add $(GUEST)

script-tools:
	@.ci/install node python3

cluster-tools:
	@.ci/install postgres temporal openssl

# The real programs that the tests run against, or compare with.
test-tools: script-tools
	@.ci/install git syft osv-scanner pnpm yarn verdaccio devpi-server pyspdxtools mcp uv poetry pytest yarn-berry go trivy curl gh glab $(if $(filter Linux,$(shell uname)),bwrap strace)
