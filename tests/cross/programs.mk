# Other processors, under qemu: see docs/platforms.md.

CROSS_DRIVER = $(DRIVER) $(call objects,tests/cross/main.c tests/cross/*windows.c)

ifneq ($(filter arm-%,$(BARE_METAL)),)
CROSS_DRIVER += $(call objects,examples/cortex-m4/start.c)
$(BUILD)/cross-driver: private LINK += -nostartfiles --specs=rdimon.specs -T examples/cortex-m4/board.ld
else ifneq ($(BARE_METAL),)
CROSS_DRIVER += $(call objects,tests/cross/rv32_start.S)
endif

.SECONDEXPANSION:
$(BUILD)/cross-driver: $$(CROSS_DRIVER) $(BUILD)/libbrisk.a
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/window-plugin.so: $(call objects,tests/cross/plugin.c)
	$(LINK) -shared $^ -o $@

.PHONY: test-cross
test-cross:
	@scripts/setup.sh test-cross
	$(PYTHON) -m pytest --build=$(BUILD) -m cross $(PYTEST_ARGS)
