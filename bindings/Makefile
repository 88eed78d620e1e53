# Builds, tests and times the bindings and the examples. Everything is written under build/.
ROOT := $(abspath ..)
OUT := $(ROOT)/build/bindings
VERSION := $(shell sed -n 's/^.define VERSION "\([^"]*\)".*/\1/p' $(ROOT)/c_src/api/version.c)
VECTORS := $(ROOT)/tests/vectors.json

files = $(shell find $(1) -type f)
CORE := $(call files,$(ROOT)/c_src $(ROOT)/include common)

# $(call stage_core,FOLDER): the C sources, as common/build.sh expects them.
stage_core = mkdir -p $(1) && cp -R common/. $(ROOT)/c_src $(ROOT)/include $(1) && \
  rm -rf $(addprefix $(1)/c_src/,CMakeLists.txt cmake python)
# $(call stage,BINDING): a copy of a source package, with the C sources inside it.
stage = rm -rf $(OUT)/$(1) && $(call stage_core,$(OUT)/$(1)/src/core) && cp -R $(1)/. $(OUT)/$(1)
# $(call fill_in,TEMPLATE,FOLDER)
fill_in = sed "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(date +%F)/" $(1) > $(2)/$(notdir $(1))
# $(call snippet,LANGUAGE[,PAGE]): the code blocks of the docs, so that the tests run what users read.
snippet = sed -n '/^```$(1)$$/,/^```$$/{/^```/!p;}' $(ROOT)/docs/$(or $(2),bindings).md

.PHONY: test bench
.DELETE_ON_ERROR:

test: test-examples test-r test-octave test-js

include examples.mk r.mk octave.mk js.mk

# The timings go one at a time, and the table alone goes to the standard output.
bench:
	@$(MAKE) $(OUT)/bench $(R_LIBRARY) $(OCTAVE_LIST) $(JS_PROJECT) >&2
	@{ $(OUT)/bench && $(RSCRIPT) bench/bench.R && $(OCTAVE_LOADED) 'source bench/bench.m' && \
	  (cd $(JS_PROJECT) && node --input-type=module) < bench/bench.js; } > $(OUT)/timings.tsv
	@awk -f bench/table.awk $(OUT)/timings.tsv

$(OUT)/bench: bench/bench.c $(PC_FILE)
	$(CC) -O2 -o $@ $< $(LINK_INSTALLED)
