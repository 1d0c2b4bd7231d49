$(BUILD)/footprint: $(call objects,scripts/bench/footprint.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/bench: $(call objects,scripts/bench/bench.c scripts/bench/support.c scripts/bench/*_cases.c) \
		$(call objects,provider/kem/kernels.c) $(BUILD)/libbrisk.a | $(if $(X86_64),$(BUILD)/floors)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/repeat: $(call objects,scripts/bench/repeat.c scripts/bench/support.c scripts/bench/evp_cases.c)
	$(LINK) $^ $(LIBCRYPTO) -o $@

$(BUILD)/threads: $(call objects,scripts/bench/threads.c scripts/bench/support.c scripts/bench/evp_cases.c)
	$(LINK) $^ $(LIBCRYPTO) -pthread -lm -o $@

$(BUILD)/floors: $(call objects,scripts/bench/floors.c scripts/bench/support.c scripts/bench/avx*/*.c) $(BUILD)/libbrisk.a
	$(LINK) $^ $(LIBCRYPTO) -lm -o $@

$(BUILD)/gmsm: $(wildcard scripts/gmsm/*)
	go build -C scripts/gmsm -buildvcs=false -o "$$(realpath $(@D))/gmsm"

# The module with a stopwatch around its kernels, so that the product needs none.
COLD_WRAPS := x25519_public_keys x25519 ed25519_sign ed25519_verify warm_vectors
$(BUILD)/cold/brisk.so: $(PROVIDER) $(RUNTIME) $(call objects,scripts/bench/cold_probe.c) $(BUILD)/libbrisk.a
	@mkdir -p $(@D)
	$(LINK) $(COLD_WRAPS:%=-Wl,--wrap=brisk_%) -shared $^ $(LIBCRYPTO) -o $@

$(BUILD)/cold/private.cnf: $(BUILD)/cold/brisk.so FORCE
	@$(call write_config,brisk.so,$(PRIVATE_TEMPLATES))

.PHONY: bench bench-cold
bench:
	@scripts/setup.sh bench
	@$(MAKE) -s $(JOBS) all $(BUILD)/bench $(BUILD)/threads $(BUILD)/footprint
	@$(MAKE) -s $(BUILD)/gmsm || echo "bench: going on without gmsm"
	@python3 scripts/bench/report.py --build $(BUILD) --tools '$(TOOLS)' $(BENCH_ARGS)

bench-cold:
	@scripts/setup.sh demo
	@$(MAKE) -s $(JOBS) $(BUILD)/cold/private.cnf $(BUILD)/bench $(BUILD)/load-client
	@python3 -m scripts.bench.cold --build $(BUILD) $(BENCH_ARGS)
