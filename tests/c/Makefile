# The C tests. docs/platforms.md says what each target shows and needs.

CMAKE ?= cmake
CTEST ?= $(if $(findstring /,$(CMAKE)),$(dir $(CMAKE)))ctest
CLANG ?= clang
ZIG ?= zig
JOBS ?= 2
FUZZ_SECONDS ?= 15
FUZZ_SEED ?= 1

ROOT := $(abspath ../..)
BUILD := $(ROOT)/build/c-tests

sanitize = -DCMAKE_C_COMPILER=$(CLANG) -DCMAKE_BUILD_TYPE=None \
	-DCMAKE_C_FLAGS="-O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$(1)"
cross = -DCMAKE_SYSTEM_NAME=$(1) -DCMAKE_C_COMPILER=$(2)-gcc
ZIG_CC = $(ZIG) cc -target $(@:macos-%=%)-macos.11.0
# Nothing is installed, so CMake never runs the install_name_tool that it asks for.
macos = -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_INSTALL_NAME_TOOL=false \
	-DCMAKE_C_COMPILER="$(subst $(SPACE),;,$(ZIG_CC))"

# A configuration is named after its target, and has a build folder of that name.
OPTIONS_asan = $(call sanitize,address$(COMMA)undefined$(COMMA)float-cast-overflow)
OPTIONS_tsan = $(call sanitize,thread)
OPTIONS_fuzz = $(OPTIONS_asan) -DN4M_METRICS_FUZZ=ON
OPTIONS_clang = -DCMAKE_C_COMPILER=$(CLANG)
OPTIONS_aarch64 = $(call cross,Linux,aarch64-linux-gnu) \
	-DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
OPTIONS_musl = -DCMAKE_C_COMPILER=musl-gcc
OPTIONS_mingw = $(call cross,Windows,x86_64-w64-mingw32) -DCMAKE_CROSSCOMPILING_EMULATOR=wine
OPTIONS_macos-aarch64 = $(macos)
OPTIONS_macos-x86_64 = $(macos)
COMMA := ,
SPACE := $() $()

# Replacing MAKEFLAGS lets CMake run its own jobs, quietly.
define build
$(CMAKE) -S $(ROOT)/c_src -B $(BUILD)/$@ --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF \
	-DCMAKE_TARGET_MESSAGES=OFF -DN4M_METRICS_DEVELOPMENT=ON $(OPTIONS_$@)
MAKEFLAGS=--no-print-directory $(CMAKE) --build $(BUILD)/$@ --parallel $(JOBS) --target $(1)
endef

RUN := test asan tsan clang aarch64 musl mingw
LINKED := macos-aarch64 macos-x86_64
.PHONY: sanitizers portability fuzz $(RUN) $(LINKED)

$(RUN):
	$(call build,c_tests)
	$(CTEST) --test-dir $(BUILD)/$@ --parallel $(JOBS) --output-on-failure --no-tests=error \
		--timeout 900

sanitizers: asan tsan

portability: clang aarch64 musl mingw $(LINKED)

# Wine's folder holds a link to /, so it stays out of the checkout. The tests need no add-on.
mingw: export WINEPREFIX ?= $(HOME)/.wine-n4m-metrics
mingw: export WINEDEBUG = -all
mingw: export WINEDLLOVERRIDES = mscoree,mshtml=

$(LINKED):
	$(call build,n4m_metrics)
	$(ZIG_CC) -I$(ROOT)/include $(ROOT)/examples/c/compare.c -L$(BUILD)/$@ -ln4m_metrics \
		-o $(BUILD)/$@/compare

# To replay a finding, pass its file to fuzz_calls.
fuzz:
	$(call build,fuzz_calls)
	$(BUILD)/fuzz/tests/fuzz_calls -seed=$(FUZZ_SEED) -max_total_time=$(FUZZ_SECONDS) -max_len=512 \
		-len_control=0 -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/fuzz/
