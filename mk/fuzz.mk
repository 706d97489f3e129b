# `make fuzz` runs libFuzzer for FUZZ_SECONDS on the parsers, then on the passes. See docs/testing.md.
FUZZ = $(BUILD)/fuzz
FUZZ_SECONDS ?= 60
FUZZ_PASSES ?= all
FUZZ_SEEDS ?= test examples
RUN_FUZZER = $(FUZZ)/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 \
    -print_final_stats=1 -artifact_prefix=$(FUZZ)/ $(FUZZ_FLAGS)

.PHONY: fuzz fuzz-parsers fuzz-passes fuzzer
fuzz: fuzz-parsers fuzz-passes

fuzz-parsers: fuzzer
	$(RUN_FUZZER) $(FUZZ)/parsers $(FUZZ)/seeds

fuzz-passes: fuzzer
	PASSES=$(FUZZ_PASSES) $(RUN_FUZZER) $(FUZZ)/passes $(FUZZ)/seeds

fuzzer:
	@scripts/need-packages $(BUILD_PACKAGES) clang-22 libclang-rt-22-dev llvm-22 python3
	@$(MAKE) $(FUZZ)/fuzzer BUILD=$(FUZZ) CC='$(FUZZ_CC)' LINK_MODE=-no-pie \
	    CFLAGS='-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@mkdir -p $(FUZZ)/parsers $(FUZZ)/passes
	@python3 -B test/fuzz/seeds.py $(FUZZ)/seeds $(FUZZ_SEEDS)

FUZZ_CC ?= $(LLVM_BIN)/clang
PROPERTY_OBJECTS := $(call objects,test/fuzz/edit.c test/fuzz/properties.c) \
                    $(filter-out %/main.o,$(TOOL_OBJECTS))

$(BUILD)/fuzzer: $(BUILD)/test/fuzz/fuzzer.o $(PROPERTY_OBJECTS) $(LIBRARY)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)
$(BUILD)/properties_test: $(PROPERTY_OBJECTS)
