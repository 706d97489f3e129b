# `make bench` times mirpass beside llc; ONLY=REGEX picks rows. See docs/performance.md.
.PHONY: bench
bench:
	@scripts/need-packages $(BUILD_PACKAGES) llvm-22 clang-22 libclc-22 hyperfine \
	    time python3 diffutils
	@$(MAKE) all
	@python3 -B test/bench/bench.py --tool=$(BUILD)/mirpass --llvm-bin=$(LLVM_BIN) \
	    --folder=$(BUILD)/bench --only='$(ONLY)'
