R_PACKAGE := $(OUT)/n4mmetrics_$(VERSION).tar.gz
R_LIBRARY := $(OUT)/n4mmetrics.Rcheck
RSCRIPT := R_LIBS=$(R_LIBRARY) Rscript --vanilla

.PHONY: r test-r

r: $(R_PACKAGE)

$(R_PACKAGE): $(call files,r) $(CORE) $(VECTORS)
	$(call stage,r)
	$(call fill_in,r/DESCRIPTION,$(OUT)/r)
	cp $(VECTORS) $(OUT)/r/tests
	cd $(OUT) && R CMD build r

# The check installs the package there and runs its tests. A note fails too. An empty repository
# keeps the check off the network.
$(R_LIBRARY): $(R_PACKAGE)
	mkdir -p $(OUT)/r-repository/src/contrib && touch $(OUT)/r-repository/src/contrib/PACKAGES
	echo 'options(repos = c(CRAN = "file://$(OUT)/r-repository"))' > $(OUT)/Rprofile
	cd $(OUT) && R_PROFILE_USER=$(OUT)/Rprofile R CMD check --no-manual $< && \
	  grep -qx 'Status: OK' $@/00check.log || { touch -t 200001010000 $@; exit 1; }

test-r: $(R_LIBRARY)
	$(call snippet,r) > $(OUT)/snippet.R && $(RSCRIPT) $(OUT)/snippet.R
