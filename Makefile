# `make demo` shows hivemask at work and `make test` tests it. Each does its own set-up.

# `dev` builds sooner and runs far slower.
PROFILE ?= release
# The IP database that the jar carries.
IP_DB ?= target/data/ip2region.xdb
PYTHON ?= python3

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BUILT := target/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
GENERATED := target/generated
TREE := dist/hivemask
VENV := target/venv
MVN := MAVEN_OPTS="-XX:TieredStopAtLevel=1 $$MAVEN_OPTS" mvn --batch-mode --quiet -Dstyle.color=never
JAVA_SOURCES = $(shell find $(wildcard bench examples java-shim/src tests) -name '*.java')
FORMATTER_VERSION := 1.28.0
FORMATTER := target/tools/google-java-format-$(FORMATTER_VERSION)-all-deps.jar
FORMAT_JAVA := java -XX:TieredStopAtLevel=1 -jar $(FORMATTER)

.PHONY: build demo beeline test test-hosts test-long bench lint format header docs model clean FORCE
.DELETE_ON_ERROR:

build: $(TREE)/lib/hivemask.jar
	install -D $(BUILT)/hivemask $(TREE)/bin/hivemask
	install -D $(BUILT)/libhivemask_abi.so $(TREE)/lib/libhivemask.so
	install -D -m 644 include/hivemask.h $(TREE)/include/hivemask.h
	install -D -m 644 $(IP_DB) $(TREE)/share/ip2region.xdb
	install -m 644 $(GENERATED)/register.sql LICENSE NOTICE $(TREE)

demo beeline: build
	$(PYTHON) -m tests.lab $@

test: build target/data/ip2region.xdb $(VENV)/ready
	cargo test --locked
	$(VENV)/bin/pytest tests -m 'not (hosts or long)'

test-hosts: build $(VENV)/ready
	$(VENV)/bin/pytest tests -m 'hosts and not long'

test-long: build $(VENV)/ready
	$(VENV)/bin/pytest tests -m long

# BENCH picks parts of it: see `python3 -m bench --help`.
bench: build $(VENV)/ready
	$(VENV)/bin/python -m bench $(BENCH)

# javac's lint is part of the jar's build.
lint: build $(FORMATTER) $(VENV)/ready
	cargo fmt --all --check
	cargo clippy --locked --all-targets --all-features -- -D warnings
	@$(FORMAT_JAVA) --dry-run --set-exit-if-changed $(JAVA_SOURCES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	diff -u docs/functions.md $(GENERATED)/functions.md

format: $(FORMATTER) $(VENV)/ready
	cargo fmt --all
	@$(FORMAT_JAVA) --replace $(JAVA_SOURCES)
	$(VENV)/bin/ruff check --quiet --select I --fix
	$(VENV)/bin/ruff format

header:
	HIVEMASK_HEADER=$(CURDIR)/include/hivemask.h cargo check

docs: build
	cp $(GENERATED)/functions.md docs/functions.md

# Trains src/prose/model.bin again. docs/text.md says what CORPORA must hold.
model: target/training/venv/ready
	$(<D)/bin/python -m training $(CORPORA)

clean:
	rm -rf target dist java-shim/target

$(BUILT)/libhivemask.so: FORCE
	cargo build --locked --profile $(PROFILE)

# Changes when PROFILE or IP_DB does, so that the jar is made again.
target/jar-inputs: FORCE
	@mkdir -p target; echo '$(BUILT) $(IP_DB)' | cmp -s - $@ || echo '$(BUILT) $(IP_DB)' > $@

$(TREE)/lib/hivemask.jar: $(BUILT)/libhivemask.so $(IP_DB) target/jar-inputs java-shim/pom.xml \
		docs/functions.md $(wildcard scripts/*.py) $(shell find java-shim/src)
	$(PYTHON) -m scripts.generate $(BUILT)/libhivemask_abi.so $(IP_DB) $(GENERATED) --native linux-$$(uname -m) $<
	rm -rf java-shim/target
	$(MVN) -f java-shim -Drevision=$(VERSION) resources:resources compiler:compile jar:jar
	install -D -m 644 java-shim/target/hivemask.jar $@

target/data/ip2region.xdb:
	$(PYTHON) -m scripts.ip_database $@

$(VENV)/ready: requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

# LAC's setup needs `pkg_resources`, which the setuptools of an isolated build has dropped.
target/training/venv/ready: training/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet 'setuptools<80' wheel
	$(@D)/bin/pip install --quiet --no-compile --no-build-isolation --requirement $<
	touch $@

$(FORMATTER):
	$(MVN) org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy -DoutputDirectory=$(@D) \
		-Dartifact=com.google.googlejavaformat:google-java-format:$(FORMATTER_VERSION):jar:all-deps

-include packaging.mk
