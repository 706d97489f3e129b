# `make` writes $(BUILD)/mirpass. It installs nothing and needs no LLVM.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g1
# Static and position-dependent: the tables' pointers are then fixed by the linker, and a run starts
# without loading or relocating anything.
LINK_MODE ?= -static
LLVM_BIN ?= /usr/lib/llvm-22/bin

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
LANGUAGE := -std=c23 -D_GNU_SOURCE -DMIRPASS_VERSION='"$(VERSION)"' -I. -I$(BUILD)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fno-pie -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LINK_MODE) $(LDFLAGS)
LIBS := -lyaml -lpcre2-8
MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

sources = $(sort $(shell find $(wildcard $(1)) /dev/null -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

# targets/x86/tables/opcodes.tbl becomes $(BUILD)/gen/x86/opcodes.{h,c}.
TABLE_FILES := $(wildcard targets/*/tables/*.tbl)
GENERATED := $(addprefix $(BUILD)/gen/,$(subst /tables/,/,$(TABLE_FILES:targets/%.tbl=%)))
LIB_OBJECTS := $(call objects,$(call sources,lib targets))
LIBRARY := $(LIB_OBJECTS) $(GENERATED:=.o)
TOOL_OBJECTS := $(call objects,$(call sources,tools/mirpass))
GEN_OBJECTS := $(call objects,$(call sources,tools/gen-tables) \
                 $(addprefix lib/support/,arena.c base.c buf.c file_io.c map.c source.c str.c vec.c))

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all headers clean
all: $(BUILD)/mirpass
headers: $(GENERATED:=.h)

# Linux caches what the linker writes in 2 MB pieces, and maps a whole piece when a run touches one
# row of a table. A copy is cached in small ones, which halves the resident size.
$(BUILD)/mirpass: $(TOOL_OBJECTS) $(LIBRARY)
	@echo "LINK $@"
	@$(LINK) -o $@.linked $^ $(LIBS)
	@install $@.linked $@
	@rm $@.linked

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(filter-out $(GEN_OBJECTS),$(LIB_OBJECTS) $(TOOL_OBJECTS)) $(GENERATED:=.o): | headers

$(BUILD)/gen-tables: $(GEN_OBJECTS)
	@$(LINK) -o $@ $^

# A header keeps its old date when its text is the same, so the .c file is what marks the work done.
.SECONDEXPANSION:
$(BUILD)/gen/%.c: targets/$$(*D)/tables/$$(*F).tbl $(BUILD)/gen-tables
	@mkdir -p $(@D)
	@echo "GEN $<"
	@$(BUILD)/gen-tables $< $(basename $@)
$(GENERATED:=.h): %.h: %.c ;

# Data only: there is nothing to optimise, instrument or debug.
$(GENERATED:=.o): %.o: %.c
	@echo "CC $<"
	@$(CC) $(LANGUAGE) -fno-pie -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(patsubst %.o,%.d,$(LIB_OBJECTS) $(TOOL_OBJECTS) $(GEN_OBJECTS) $(GENERATED:=.o))
