$(BUILD)/footprint: $(call objects,scripts/bench/footprint.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/bench: $(call objects,scripts/bench/bench.c scripts/bench/*_cases.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@
