# `make tables` extracts targets/*/tables/ again from the installed LLVM 22; TOPICS=... picks some.
LLVM_CONFIG = $(LLVM_BIN)/llvm-config
EXTRACT_OBJECTS := $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard tools/extract-tables/*.cpp))
TABLES_DIR ?= targets

.PHONY: tables table-packages
tables: $(BUILD)/extract-tables $(BUILD)/list-classes-14 $(BUILD)/list-classes-19
	$< $(TABLES_DIR) $(TOPICS)

table-packages:
	@scripts/need-packages llvm-14-dev llvm-19-dev llvm-22-dev libzstd-dev zlib1g-dev

# NDEBUG must match the library's build, since it changes the layout of LLVM's classes.
$(BUILD)/%.o: %.cpp | table-packages
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) -std=c++23 -fno-rtti -DNDEBUG -Wall -isystem $$($(LLVM_CONFIG) --includedir) \
	    -MMD -MP -c -o $@ $<

# The static archives hold target functions that libLLVM.so hides.
$(BUILD)/extract-tables: $(EXTRACT_OBJECTS)
	@echo "LINK $@"
	@$(CXX) -s -o $@ $^ $(LDFLAGS) $$($(LLVM_CONFIG) --link-static --ldflags \
	    --libs x86codegen powerpccodegen amdgpucodegen) -lz -lzstd

$(BUILD)/list-classes-%: tools/extract-tables/older/list_classes.cpp | table-packages
	@mkdir -p $(@D)
	@echo "CXX $@"
	@$(CXX) -std=c++23 -fno-rtti -DNDEBUG -Wall -isystem $$(llvm-config-$* --includedir) -o $@ $< \
	    $$(llvm-config-$* --ldflags --libs)

-include $(EXTRACT_OBJECTS:.o=.d)
