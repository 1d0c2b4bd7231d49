ifneq ($(filter aarch64-%,$(MACHINE)),)
LEVELS += aarch64
endif
