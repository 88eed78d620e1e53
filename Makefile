# The front door. Python targets set up .venv themselves; `install` needs only CMake.

PYTHON ?= python3
CMAKE ?= cmake
PREFIX ?= /usr/local
VENV ?= .venv

BIN := $(abspath $(VENV))/bin
LIBRARY_SOURCES := $(shell find c_src include -type f)
C_FILES = $(shell find c_src include tests/c examples bindings benchmarks \
	-name '*.[ch]' -o -name '*.inc' -o -name '*.cpp')

.PHONY: demo test test-python test-safety test-bindings test-portability test-packaging test-spark \
	docs lint format bench bench-bindings install clean

$(VENV)/.created:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1" cmake
	touch $@

$(VENV)/.package: $(VENV)/.created pyproject.toml $(LIBRARY_SOURCES)
	$(BIN)/pip install --quiet --editable .
	touch $@

# One of pyproject.toml's dependency groups.
$(VENV)/.group-%: $(VENV)/.created pyproject.toml
	$(BIN)/pip install --quiet --group $*
	touch $@

demo: $(VENV)/.package $(VENV)/.group-demo
	$(BIN)/python examples/digits.py

test: test-python
	$(MAKE) -C tests/c test CMAKE=$(BIN)/cmake

test-python: $(VENV)/.package $(VENV)/.group-test
	$(BIN)/pytest

test-safety:
	$(MAKE) -C tests/c sanitizers fuzz

test-bindings:
	$(MAKE) -C bindings test

test-portability: $(VENV)/.group-portability
	$(MAKE) -C tests/c portability ZIG="$(BIN)/python -m ziglang"
	$(MAKE) -C bindings test-browser

# To test the wheel on further Pythons: make test-packaging PYTHONS=python3.15
test-packaging: $(VENV)/.group-packaging
	sh tests/packaging.sh $(BIN)/python $(PYTHONS)

# It starts a local Spark, which needs Java.
test-spark: $(VENV)/.package $(VENV)/.group-test $(VENV)/.group-spark
	$(BIN)/pytest tests/check_spark.py

# The site is build/docs/index.html. A warning or a broken link fails it.
docs: $(VENV)/.package $(VENV)/.group-docs
	rm -rf build/docs docs/reference/generated
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site . build/docs

lint: $(VENV)/.package $(VENV)/.group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/cmake -S c_src -B build/lint -DN4M_METRICS_DEVELOPMENT=ON \
		-DCMAKE_EXPORT_COMPILE_COMMANDS=ON --log-level=WARNING
	find c_src tests/c -name '*.c' -not -path '*/windows/*' -not -path 'c_src/python/*' | \
		xargs -P 4 -n 4 $(BIN)/clang-tidy --quiet -p build/lint
	$(BIN)/clang-tidy --quiet c_src/python/*.c -- -std=c11 -Ic_src -Iinclude \
		-DPy_LIMITED_API=0x030B0000 -DNM_LIBRARY_NAME='""' \
		-isystem "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
		-isystem "$$($(BIN)/numpy-config --cflags | cut -c 3-)"

format: $(VENV)/.group-lint
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_FILES)

# For example: make bench SUITES="headline containers"
bench: $(VENV)/.package $(VENV)/.group-bench
	$(BIN)/python benchmarks/run.py $(SUITES)

bench-bindings:
	$(MAKE) --silent --no-print-directory -C bindings bench

install:
	$(CMAKE) -S c_src -B build/install -DCMAKE_INSTALL_PREFIX=$(abspath $(PREFIX))
	$(CMAKE) --build build/install --parallel
	$(CMAKE) --install build/install

clean:
	rm -rf build dist docs/reference/generated $(VENV)
