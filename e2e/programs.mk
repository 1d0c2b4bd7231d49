$(BUILD)/load-client: $(call objects,e2e/*.c)
	$(LINK) $^ -lssl $(LIBCRYPTO) -o $@

TIMERS := $(BUILD)/tls-timer $(BUILD)/dot-timer

$(TIMERS): | all $(BUILD)/load-client \
		$(if $(NO_ENGINES),,$(BUILD)/passthrough-engine.so $(BUILD)/private-passthrough.cnf)
	ln -sfr e2e/timer.sh $@

.PHONY: demo bench-tls
demo:
	@scripts/setup.sh demo
	@$(MAKE) -s $(JOBS) all $(BUILD)/load-client
	@python3 -m e2e.demo --build $(BUILD) $(DEMO_ARGS)

# Another OpenSSL brings no unbound.
bench-tls:
	@scripts/setup.sh bench-tls
	@$(MAKE) -s $(JOBS) $(TIMERS)
	@$(BUILD)/tls-timer --output $(BUILD)/results/tls.json \
		$(if $(OPENSSL_PREFIX),--prefix '$(OPENSSL_PREFIX)') $(BENCH_ARGS)
	@$(if $(OPENSSL_PREFIX),,echo && $(BUILD)/dot-timer --output $(BUILD)/results/dot.json $(BENCH_ARGS))
