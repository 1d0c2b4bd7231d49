# The compiler's and linker's flags, and what the platform and OpenSSL's headers allow.

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
X86_64 := $(filter x86_64-%,$(MACHINE))
BARE_METAL := $(filter %-elf %-none-eabi,$(MACHINE))
# Each platform adds its folders to LEVELS. A file in the folder NAME gets the flags FLAGS_NAME.
LEVELS := portable
HARDENING := -fstack-protector-strong -fstack-clash-protection \
	$(if $(findstring FORTIFY,$(CPPFLAGS) $(CFLAGS)),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
include $(wildcard kernels/base/*/platform.mk)

SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -Ikernels -Ikernels/include \
	$(if $(OPENSSL_PREFIX),-isystem $(OPENSSL_PREFIX)/include) $(if $(MODEL),-DBRISK_MODEL) \
	-Wall -Wextra -Wshadow -Wmissing-prototypes
# A firmware has no loader or guard value, and links only what it calls.
CODE_FLAGS := $(if $(BARE_METAL),-ffunction-sections -fdata-sections,-fPIC $(HARDENING))
COMPILE := $(CC) $(SOURCE_FLAGS) -fvisibility=hidden $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS)

# The kernels' stack limit, and the depths that they wipe, hold only for optimised code that is not
# merged into its callers.
OPTIMISED := $(filter -O2 -O3 -Os,$(lastword $(filter -O%,$(CFLAGS))))$(findstring sanitize,$(CFLAGS))
$(BUILD)/obj/kernels/%.o: private COMPILE += $(if $(OPTIMISED),,-O2) -fno-lto
# More than line tables would nearly double the time that the unrolled kernels take to compile.
$(BUILD)/obj/kernels/%.o: private COMPILE += $(if $(filter -g,$(CFLAGS)),-g1)

# Binding now also keeps the dynamic linker from saving vector registers, and the secrets in them,
# to the stack at a first call.
LINK := $(CC) $(CFLAGS) $(if $(BARE_METAL),,-z relro -z now -z noexecstack) $(LDFLAGS)
OPENSSL_LIBDIRS := $(if $(OPENSSL_PREFIX),$(realpath $(addprefix $(OPENSSL_PREFIX)/,lib64 lib)))
ifneq ($(OPENSSL_PREFIX),)
$(if $(wildcard $(OPENSSL_PREFIX)/include/openssl/opensslv.h),,$(error $(OPENSSL_PREFIX) has no include/openssl))
endif
LIBCRYPTO := $(foreach dir,$(OPENSSL_LIBDIRS),-L$(dir) -Wl,-rpath,$(dir)) -lcrypto

# Whether OpenSSL's headers meet a preprocessor condition. Empty if they are missing.
openssl_has = $(shell printf '\043if $(1)\nyes\n\043endif\n' | $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) \
	-include openssl/opensslv.h -include openssl/opensslconf.h -E -P - 2>/dev/null | grep -x yes)
NO_PROVIDERS := $(call openssl_has,OPENSSL_VERSION_MAJOR < 3)
NO_ENGINES := $(call openssl_has,OPENSSL_VERSION_MAJOR > 3 || defined OPENSSL_NO_ENGINE || \
	defined OPENSSL_NO_DEPRECATED_3_0)

# What a build needs, each with a line that says what to install.

require_header = $(if $(shell $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) -include $(1) -E - </dev/null \
	>/dev/null 2>&1 || echo no),$(error $(2) are missing: install $(3) (Debian) or $(4) (Fedora)))
REQUIRE_COMPILER = $(if $(MACHINE),,$(error there is no C compiler "$(CC)": install gcc or clang, or set CC)) \
	$(call require_header,stdio.h,the C library's headers,libc6-dev,glibc-devel)

have-openssl:
	@:$(REQUIRE_COMPILER) $(call require_header,openssl/evp.h,OpenSSL's headers,libssl-dev,openssl-devel)
