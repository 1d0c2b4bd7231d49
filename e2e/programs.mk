$(BUILD)/load-client: $(call objects,e2e/*.c)
	$(LINK) $^ -lssl $(LIBCRYPTO) -o $@
