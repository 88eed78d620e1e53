OCTAVE_PACKAGE := $(OUT)/n4m-metrics-octave-$(VERSION).tar.gz
OCTAVE_PREFIX := $(OUT)/octave-packages
OCTAVE_LIST := $(OCTAVE_PREFIX)/list
# Each is followed by the code to run. A package list of our own leaves the user's alone.
OCTAVE := octave-cli --norc --no-history --quiet \
  --eval 'pkg("local_list", "$(OCTAVE_LIST)");' --eval
OCTAVE_LOADED := $(OCTAVE) 'pkg load n4m-metrics;' --eval

.PHONY: octave test-octave

octave: $(OCTAVE_PACKAGE)

$(OCTAVE_PACKAGE): $(filter-out octave/test/%,$(call files,octave)) $(CORE)
	$(call stage,octave)
	$(call fill_in,octave/DESCRIPTION,$(OUT)/octave)
	cp $(ROOT)/LICENSE $(OUT)/octave/COPYING
	tar -czf $@ -C $(OUT) --exclude octave/test octave

$(OCTAVE_LIST): $(OCTAVE_PACKAGE)
	rm -rf $(OCTAVE_PREFIX) && mkdir $(OCTAVE_PREFIX)
	$(OCTAVE) 'pkg("prefix", "$(OCTAVE_PREFIX)", "$(OCTAVE_PREFIX)"); pkg("install", "-local", "$<")'

test-octave: $(OCTAVE_LIST)
	$(OCTAVE_LOADED) 'addpath octave/test; test_vectors("$(VECTORS)"); test_labels(); test_items()'
	$(call snippet,octave) > $(OUT)/snippet.m && $(OCTAVE) 'source("$(OUT)/snippet.m")'
