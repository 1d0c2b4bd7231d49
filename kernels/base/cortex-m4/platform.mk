ifneq ($(shell $(CC) $(CFLAGS) -dM -E - </dev/null 2>/dev/null | grep __ARM_ARCH_7EM__),)
LEVELS += cortex-m4
endif
