ifneq ($(filter riscv%,$(MACHINE)),)
LEVELS += riscv
endif
