$(BUILD)/footprint: $(call objects,scripts/bench/footprint.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/bench: $(call objects,scripts/bench/bench.c scripts/bench/support.c scripts/bench/*_cases.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/repeat: $(call objects,scripts/bench/repeat.c scripts/bench/support.c scripts/bench/evp_cases.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/count-plugin.so: $(call objects,scripts/bench/count_plugin.c)
	$(LINK) -shared $^ -o $@

$(BUILD)/gmsm: $(wildcard scripts/gmsm/*)
	go build -C scripts/gmsm -buildvcs=false -o "$$(realpath $(@D))/gmsm"
