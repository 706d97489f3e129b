# The demo, the tests and the linters. Each first installs the Debian packages that it lacks, and only
# then builds, in a make of its own.
BUILD_PACKAGES := make binutils libc6-dev libyaml-dev libpcre2-dev
TEST_PACKAGES := $(BUILD_PACKAGES) llvm-22 llvm-22-tools llvm-19 llvm-14 python3 diffutils graphviz
UNIT_TESTS := $(patsubst test/unit/%.c,$(BUILD)/%,$(wildcard test/unit/*.c))
C_FILES = $(shell find lib targets tools test -name '*.[ch]' -not -path '*/Inputs/*')
CXX_FILES = $(wildcard tools/extract-tables/*.cpp)
PYTHON_FILES = $(shell find test -name '*.py')
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: demo check run-tests check-sanitized check-threads lint format
demo:
	@scripts/need-packages $(BUILD_PACKAGES) diffutils
	@$(MAKE) all
	$(BUILD)/mirpass -run-pass=si-fold-operands -print-changed=diff -explain -filetype=null \
	    examples/fold.mir

check:
	@scripts/need-packages $(TEST_PACKAGES)
	@$(MAKE) run-tests

TESTS ?= test
run-tests: $(BUILD)/mirpass $(UNIT_TESTS)
	$(LLVM_BIN)/lit -sv --no-progress-bar -Dtool=$(BUILD)/mirpass -Dllvm_bin=$(LLVM_BIN) \
	    $(LIT_FLAGS) $(TESTS)

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/test/unit/%.o $(LIBRARY)
	@$(LINK) -o $@ $^ $(LIBS)
TEST_OBJECTS := $(call objects,$(call sources,test/unit test/fuzz))
$(TEST_OBJECTS): | headers
-include $(TEST_OBJECTS:.o=.d)

check-sanitized:
	@$(MAKE) check BUILD=$(BUILD)/sanitized LINK_MODE=-no-pie CFLAGS='-O1 -g1 $(SANITIZERS)' \
	    LIT_FLAGS=-Dsanitizer=address

check-threads:
	@$(MAKE) check BUILD=$(BUILD)/threads LINK_MODE=-no-pie CFLAGS='-O1 -g1 -fsanitize=thread' \
	    LIT_FLAGS=-Dsanitizer=thread TESTS='test/cli/workers.test test/golden'

lint:
	@scripts/need-packages $(BUILD_PACKAGES) clang-format-22 clang-tidy-22 llvm-22-dev flake8 mypy
	@echo clang-format
	@clang-format-22 --dry-run -Werror $(C_FILES) $(CXX_FILES)
	@$(MAKE) tidy
	flake8 $(PYTHON_FILES)
	mypy --strict --cache-dir=$(BUILD)/mypy $(filter-out test/lit.cfg.py,$(PYTHON_FILES))

format:
	@clang-format-22 -i $(C_FILES) $(CXX_FILES)

.PHONY: tidy
tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)) $(CXX_FILES))
tidy/%.c: headers
	@clang-tidy-22 --quiet $*.c -- $(LANGUAGE) $(WARNINGS)
tidy/%.cpp:
	@clang-tidy-22 --quiet $*.cpp -- -std=c++23 -DNDEBUG -isystem $$($(LLVM_CONFIG) --includedir)
