# Generated programs through llc and mirpass: see docs/differential.md.
DIFFERENTIAL_PACKAGES = $(BUILD_PACKAGES) python3 llvm-22 clang-22 csmith libcsmith-dev
SEED ?= 1
COUNT ?= 2000

.PHONY: differential differential-quick differential-tangles
differential-quick: COUNT = 120
differential differential-quick:
	@scripts/need-packages $(DIFFERENTIAL_PACKAGES)
	@$(MAKE) all
	@PYTHONPATH=test python3 -B -m differential --tool $(BUILD)/mirpass --llvm-bin $(LLVM_BIN) \
	    --cache $(BUILD)/differential/cache --failures $(BUILD)/differential/failures \
	    --seed $(SEED) --count $(COUNT) --passes $(foreach pass,$(PASSES),'$(pass)') \
	    --targets $(TARGETS) $(if $(ORACLE),--oracle $(ORACLE))

differential-tangles:
	@scripts/need-packages $(BUILD_PACKAGES) python3 llvm-22
	@$(MAKE) all
	@PYTHONPATH=test python3 -B -m differential.tangles --tool $(BUILD)/mirpass \
	    --llc $(LLVM_BIN)/llc --failures $(BUILD)/differential/failures \
	    --seed $(SEED) --count $(COUNT) --targets $(TARGETS)
