JS_PACKAGE := $(OUT)/n4m-metrics-$(VERSION).tgz
JS_PROJECT := $(OUT)/js-project
WASM := $(OUT)/wasm/n4m_metrics.wasm
# Every engine with SIMD has the other two.
WASM_FEATURES := -msimd128 -mnontrapping-fptoint -msign-ext
CALL_STEPS := $(shell sed -n 's/^[A-Za-z].* \(call_[a-z_]*\)[^a-z_].*/\1/p' common/call.h)
# Only R scores groups, and leaving their steps out keeps the module small.
WASM_EXPORTS := malloc free n4m_measure_count n4m_measure_name \
  $(filter-out call_score_groups call_group%,$(CALL_STEPS))

.PHONY: js test-js test-browser

js: $(JS_PACKAGE)

# A standalone module, because Emscripten's own loader differs by version and by host.
$(WASM): $(CORE) js.mk
	rm -rf $(@D) && $(call stage_core,$(@D))
	AR=emar sh $(@D)/build.sh emcc $(WASM_FEATURES)
	printf '_%s\n' $(WASM_EXPORTS) > $(@D)/exports
	emcc -O3 $(WASM_FEATURES) --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB \
	  -sEXPORTED_FUNCTIONS=@$(@D)/exports $(@D)/core.a -o $@

$(JS_PACKAGE): $(call files,js/src) js/package.json $(WASM)
	rm -rf $(OUT)/js && mkdir $(OUT)/js && cp -R js/src $(ROOT)/LICENSE $(OUT)/js
	$(call fill_in,js/package.json,$(OUT)/js)
	echo "export default \"$$(base64 < $(WASM) | tr -d '\n')\";" > $(OUT)/js/src/binary.js
	cd $(OUT)/js && npm pack --silent --pack-destination $(OUT)

# The tests see only what the tarball installs.
$(JS_PROJECT): $(JS_PACKAGE) $(call files,js/test) $(VECTORS)
	rm -rf $@ && cp -R js/test $@ && cp $(VECTORS) $@
	cd $@ && npm install --offline --no-audit --no-fund $< || { rm -rf $@; exit 1; }

test-js: $(JS_PROJECT)
	cd $< && node --test-reporter=dot node.js
	cd $< && tsc --noEmit --strict --target es2022 --module node16 types.ts
	$(call snippet,js) > $</snippet.js && node $</snippet.js

test-browser: $(JS_PROJECT)
	node $</browser.js
