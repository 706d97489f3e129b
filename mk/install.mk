# Installing, and the source tarball. PREFIX and DESTDIR have their usual meanings.
PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
# The folder to put first on PATH, so that a lit suite's `llc` is mirpass.
LLC_DIR = $(ROOT)/libexec/mirpass
DIST_FILES := Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy .flake8 \
              docs examples lib mk scripts targets test tools

.PHONY: install uninstall dist
install: $(BUILD)/mirpass
	install -Ds $< "$(ROOT)/bin/mirpass"
	install -d "$(LLC_DIR)"
	ln -sf ../../bin/mirpass "$(LLC_DIR)/llc"
	install -Dm644 docs/mirpass.1 "$(ROOT)/share/man/man1/mirpass.1"
	install -Dm644 scripts/completion.bash "$(ROOT)/share/bash-completion/completions/mirpass"
	install -Dm644 LICENSE "$(ROOT)/share/doc/mirpass/LICENSE"

uninstall:
	rm -f "$(ROOT)/bin/mirpass" "$(LLC_DIR)/llc" "$(ROOT)/share/man/man1/mirpass.1" \
	    "$(ROOT)/share/bash-completion/completions/mirpass" "$(ROOT)/share/doc/mirpass/LICENSE"
	for folder in "$(LLC_DIR)" "$(ROOT)/share/doc/mirpass"; do \
	    [ ! -d "$$folder" ] || rmdir "$$folder"; done

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/mirpass-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --exclude=__pycache__ --transform='s,^,mirpass-$(VERSION)/,S' $(DIST_FILES)
