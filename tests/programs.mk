.PHONY: test
test:
	@scripts/setup.sh test
	$(PYTHON) -m pytest --build=$(BUILD) $(PYTEST_ARGS)

# The C programs that the tests run. pytest asks for each when it first needs it.

# Both bodies of the vector layer, side by side.
$(BUILD)/obj/tests/drivers/avx512/layer_model.o: FLAGS_avx512 := -Wno-psabi

DRIVER := $(call objects,tests/drivers/requests.c tests/drivers/*_ops.c $(LEVELS:%=tests/drivers/%/*.c))
HOSTED_DRIVER := $(DRIVER) $(call objects,tests/drivers/hosted.c)

$(BUILD)/driver: $(HOSTED_DRIVER) $(BUILD)/libbrisk.a
	$(LINK) $^ -o $@

# Its own brisk_declassify comes before the library's.
TAINT_DRIVER := $(DRIVER) $(call objects,tests/drivers/hosted.c tests/drivers/taint.c)
$(BUILD)/taint-driver: $(TAINT_DRIVER) $(BUILD)/libbrisk.a
	$(LINK) $^ -o $@

$(BUILD)/leaky-driver: $(TAINT_DRIVER) $(call objects,tests/drivers/faults/leaks.c) $(BUILD)/libbrisk.a
	$(LINK) -Wl,--wrap=brisk_ladder_portable,--wrap=brisk_ladder_avx2,--wrap=brisk_ladder_avx512 $^ -o $@

$(BUILD)/faulty/brisk.so: $(PROVIDER) $(RUNTIME) $(call objects,tests/drivers/faults/wrong_answers.c) $(BUILD)/libbrisk.a
	@mkdir -p $(@D)
	$(LINK) -Wl,--wrap=brisk_ladder_portable,--wrap=brisk_ladder_avx2,--wrap=brisk_ladder_avx512 \
		-shared $^ $(LIBCRYPTO) -o $@

# The objects that ship, on a bare emulated machine.
$(BUILD)/obj/tests/drivers/bochs/bare.o: FLAGS_bochs := -ffreestanding -fno-builtin -U_FORTIFY_SOURCE
$(BUILD)/bochs-driver: tests/drivers/bochs/image.ld $(DRIVER) $(call objects,tests/drivers/bochs/bare.c) $(BUILD)/libbrisk.a
	$(CC) -nostdlib -static -no-pie -Wl,--build-id=none,--no-warn-rwx-segments -T $^ -o $@.elf
	objcopy -O binary $@.elf $@

$(BUILD)/bochs-boot: tests/drivers/bochs/boot.S
	$(CC) -nostdlib -static -no-pie -Wl,--build-id=none,-Ttext=0x7c00 $< -o $@.elf
	objcopy -O binary -j .text $@.elf $@

$(BUILD)/scalar-mlkem $(BUILD)/scalar-mldsa: $(BUILD)/scalar-%: $(BUILD)/obj/tests/drivers/scalar/%.o \
		$(addprefix $(BUILD)/obj/kernels/,%/portable/backend.o %/tables.o base/declassify.o)
	$(LINK) $^ -o $@

$(BUILD)/lifecycle: $(call objects,tests/drivers/lifecycle.c)
	$(LINK) $^ $(LIBCRYPTO) -pthread -o $@

$(BUILD)/static-lifecycle: $(call objects,tests/drivers/lifecycle.c)
	$(LINK) $^ -l:libcrypto.a -pthread -o $@

HOST_PROGRAM := tests/drivers/host_program.c
$(BUILD)/host-program: $(call objects,$(HOST_PROGRAM))
	$(LINK) $^ $(LIBCRYPTO) -lssl -pthread -o $@

$(BUILD)/static-host-program: $(call objects,$(HOST_PROGRAM))
	$(LINK) $^ -l:libssl.a -l:libcrypto.a -pthread -o $@

$(BUILD)/fixed-host-program: $(HOST_PROGRAM) $(BUILD)/flags
	$(COMPILE) -fno-pic -fno-pie -no-pie $< $(LIBCRYPTO) -lssl -pthread -o $@

$(BUILD)/engine-lifecycle: $(call objects,tests/drivers/engine_lifecycle.c)
	$(LINK) $^ $(LIBCRYPTO) -pthread -o $@

$(BUILD)/static-engine-lifecycle: $(call objects,tests/drivers/engine_lifecycle.c)
	$(LINK) $^ -l:libcrypto.a -pthread -o $@

$(BUILD)/store-driver: $(call objects,tests/drivers/store.c runtime/keystore.c runtime/pages.c)
	$(LINK) -Wl,--wrap=getentropy $^ -pthread -o $@

$(BUILD)/ceiling: $(call objects,tests/drivers/ceiling.c) $(RUNTIME) $(BUILD)/libbrisk.a
	$(LINK) $^ -pthread -o $@

WARMUP_WRAPS := clock_gettime nanosleep pthread_create pthread_join pthread_tryjoin_np \
	sched_getaffinity brisk_cpu_sleeps_vectors brisk_warm_vectors
$(BUILD)/warmup-script: $(call objects,tests/drivers/warmup_script.c) $(RUNTIME) $(BUILD)/libbrisk.a
	$(LINK) $(WARMUP_WRAPS:%=-Wl,--wrap=%) $^ -pthread -o $@

$(BUILD)/warmup-host: $(call objects,tests/drivers/warmup_host.c)
	$(LINK) $^ $(LIBCRYPTO) -pthread -o $@

$(BUILD)/go-peer: tests/clients/peer.go
	go build -o $@ $<

$(BUILD)/rival.so: $(call objects,tests/drivers/rival.c)
	$(LINK) -shared $^ -o $@
