ifneq ($(filter aarch64-%,$(MACHINE)),)
LEVELS += aarch64 aarch64-n1 aarch64-sha3
endif
