# `make help` lists the targets and variables.

BUILD ?= build
CFLAGS ?= -O2 -g
override BUILD := $(patsubst $(CURDIR)/%,%,$(abspath $(BUILD)))

.DELETE_ON_ERROR:
.PHONY: all FORCE
all: $(BUILD)/libbrisk.a

LEVELS := portable $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -madx -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512ifma \
	-mavx512vbmi -mavx512vbmi2
ALL_CFLAGS = -std=gnu11 -Wall -Wextra -Ikernels -Ikernels/include -fPIC -fstack-usage $(CFLAGS)
KERNEL_SOURCES := $(wildcard kernels/*/*.c $(LEVELS:%=kernels/*/%/*.c))
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(FLAGS_$(notdir $(<D))) -MMD -MP -c $< -o $@
$(BUILD)/libbrisk.a: $(KERNEL_SOURCES:%.c=$(BUILD)/obj/%.o)
	rm -f $@ && $(AR) qcs $@ $^
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
