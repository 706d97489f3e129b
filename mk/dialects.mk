# `make measure-upgrade` upgrades what llc-14 and llc-19 print, and has llc-22 verify the result.
.PHONY: measure-upgrade
measure-upgrade:
	@scripts/need-packages $(BUILD_PACKAGES) python3 csmith libcsmith-dev llvm-14 llvm-19 llvm-22 \
	    clang-14 clang-19
	@$(MAKE) --no-print-directory all
	python3 test/dialects/Inputs/measure_upgrade.py $(BUILD)/mirpass $(BUILD)/upgrade
