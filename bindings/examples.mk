EXAMPLES := $(ROOT)/examples
PREFIX_DIR := $(OUT)/prefix
PC_FILE := $(PREFIX_DIR)/lib/pkgconfig/n4m_metrics.pc
PKG_CONFIG := PKG_CONFIG_PATH=$(dir $(PC_FILE)) pkg-config
LINK_INSTALLED := $$($(PKG_CONFIG) --cflags --libs n4m_metrics) -Wl,-rpath,$(PREFIX_DIR)/lib
STRICT := -Wall -Wextra -Wconversion -pedantic-errors -Werror
PYTHON ?= python3

# $(call prints,LANGUAGE,COMMAND): the command succeeds, and prints the example's expected.txt.
prints = $(2) > $(OUT)/$(1).txt && diff $(EXAMPLES)/$(1)/expected.txt $(OUT)/$(1).txt

EXAMPLE_TESTS := test-symbols test-headers test-c test-cpp test-rust test-ctypes
.PHONY: test-examples $(EXAMPLE_TESTS)

test-examples: $(EXAMPLE_TESTS)

$(PC_FILE): $(CORE)
	cmake -S $(ROOT)/c_src -B $(OUT)/cmake -DCMAKE_INSTALL_LIBDIR=lib
	+cmake --build $(OUT)/cmake
	rm -rf $(PREFIX_DIR) && cmake --install $(OUT)/cmake --prefix $(PREFIX_DIR)
	touch $@

# The C tests check a development build, which may assert. This is the library as it is released.
test-symbols: $(PC_FILE)
	cmake -DNM=nm -DLIBRARY=$(PREFIX_DIR)/lib/libn4m_metrics.so -DHEADERS=$(ROOT)/include/n4m \
	  -P $(ROOT)/tests/c/test_symbols.cmake

test-headers: $(PC_FILE)
	for header in $(PREFIX_DIR)/include/n4m_metrics/n4m/*.h; do \
	  $(CC) -x c -std=c99 $(STRICT) -fsyntax-only $$header && \
	  $(CXX) -x c++ -std=c++11 $(STRICT) -fsyntax-only $$header || exit 1; \
	done

test-c: $(PC_FILE)
	$(CC) -std=c99 $(STRICT) -o $(OUT)/c $(EXAMPLES)/c/compare.c $(LINK_INSTALLED)
	$(call prints,c,$(OUT)/c)
	$(call snippet,c,c-api) | $(CC) -x c -std=c99 $(STRICT) -o $(OUT)/snippet - $(LINK_INSTALLED)
	test "$$($(OUT)/snippet | xargs)" = "1 -0.5"
	$(CC) -static -o $(OUT)/c $(EXAMPLES)/c/compare.c \
	  $$($(PKG_CONFIG) --static --cflags --libs n4m_metrics)
	$(call prints,c,$(OUT)/c)

test-cpp: $(PC_FILE)
	cmake -S $(EXAMPLES)/cpp -B $(OUT)/cpp -DCMAKE_PREFIX_PATH=$(PREFIX_DIR) \
	  -DCMAKE_CXX_FLAGS='$(STRICT)'
	+cmake --build $(OUT)/cpp
	$(call prints,cpp,$(OUT)/cpp/stream)
	$(call prints,cpp,$(OUT)/cpp/stream_static)

test-rust: $(PC_FILE)
	$(call prints,rust,PKG_CONFIG_PATH=$(dir $(PC_FILE)) cargo run --quiet --offline --locked \
	  --manifest-path $(EXAMPLES)/rust/Cargo.toml --target-dir $(OUT)/rust)

test-ctypes: $(PC_FILE)
	$(call prints,ctypes,$(PYTHON) $(EXAMPLES)/ctypes/score.py $(PREFIX_DIR)/lib/libn4m_metrics.so.2)
