# The example firmware, on the board that qemu emulates.

BOARD_START := $(call objects,examples/cortex-m4/start.c)
BOARD_LINK := -nostartfiles --specs=rdimon.specs -T examples/cortex-m4/board.ld
FIRMWARE := $(call objects,examples/cortex-m4/*.c)

$(BUILD)/firmware.elf: $(FIRMWARE) $(BUILD)/libbrisk.a examples/cortex-m4/board.ld
	$(LINK) $(BOARD_LINK) -Wl,--gc-sections $(filter-out %.ld,$^) -o $@

.PHONY: firmware firmware-in-qemu
firmware:
	@scripts/setup.sh firmware
	@$(MAKE) -s $(JOBS) BUILD=$(BUILD)/cortex-m4 CC=arm-none-eabi-gcc AR=arm-none-eabi-ar \
		CFLAGS='-O2 -mcpu=cortex-m4 -mthumb' CPPFLAGS= LDFLAGS= firmware-in-qemu

firmware-in-qemu: $(BUILD)/firmware.elf
	@echo "Running $< under qemu."
	qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -semihosting -kernel $<
