# `pkg install` runs this.
MKOCTFILE ?= mkoctfile
setting = $(shell $(MKOCTFILE) -p $(1))

../inst/+n4m_metrics/+internal/gateway.mex: gateway.c core/core.a
	mkdir -p $(@D)
	$(MKOCTFILE) --mex -DN4M_STATIC -Icore -Icore/include -o $@ $^ -lpthread

core/core.a:
	AR="$(call setting,AR)" sh core/build.sh $(call setting,CC) $(call setting,CPICFLAG)
