# make         builds a JDK home that runs on Cezve, in build/jdk
# make run     runs an example, or `java $(ARGS)`
# make install installs under PREFIX, and `make uninstall` removes that; `make package` makes a Debian package
# make test    runs the tests; ARGS goes to tests/run_tests.py
# make races   runs the tests of the parallel collectors under ThreadSanitizer
# make bench   compares with HotSpot and then measures pauses; with ARGS, for bench/compare.py, only the former
# make fuzz    fuzzes the class-file parser, the verifier and the dump reader; ARGS goes to libFuzzer
# make lint    checks format, static analysis and include order; `make format` repairs the format
#
# JDK=/path names the OpenJDK 17 to use. DEBUG=1 builds with assertions, in build/debug; SANITIZE=1 builds
# with AddressSanitizer and UndefinedBehaviorSanitizer, in build/sanitize.

BUILD ?= $(if $(SANITIZE),build/sanitize,$(if $(DEBUG),build/debug,build))
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
INSTALLATION = $(patsubst ~/%,$(HOME)/%,$(PREFIX))
JOBS ?= $(shell nproc)
SYSTEM_JDK = $(shell scripts/find-jdk.sh "$(JDK)")
GENERATOR = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))
SANITIZER_OPTIONS = --sanitizer "$(shell $(CC) -print-file-name=libasan.so)" --timeout 600
MAKEFLAGS += --no-print-directory

.PHONY: all configure install uninstall package run test races bench fuzz lint format clean

all: configure
	@cmake --build $(BUILD) --parallel $(JOBS) --target all $(if $(SANITIZE),,boot_image)

configure:
	@JDK="$(JDK)" scripts/install-packages.sh build
	@cmake -S . -B $(BUILD) $(GENERATOR) --log-level=WARNING -DJDK="$(JDK)" -DCEZVE_DEBUG=$(if $(DEBUG),ON,OFF) \
		-DCEZVE_SANITIZE=$(if $(SANITIZE),ON,OFF) -DCEZVE_FUZZ=$(if $(FUZZ),ON,OFF) >/dev/null

install: all
	@packaging/install.sh $(BUILD) "$(SYSTEM_JDK)" "$(INSTALLATION)" "$(DESTDIR)"

uninstall:
	@"$(INSTALLATION)/bin/cezve" home --uninstall

package: all
	@scripts/install-packages.sh package
	@packaging/make-deb.sh $(BUILD) "$(SYSTEM_JDK)"

run: all
	$(BUILD)/jdk/bin/java $(or $(ARGS),examples/Tour.java)

test: all
	@scripts/install-packages.sh test
	@cmake $(BUILD) >/dev/null
	@cmake --build $(BUILD) --parallel $(JOBS) --target test_programs
	@python3 tests/run_tests.py --build $(BUILD) --jobs $(JOBS) $(if $(SANITIZE),$(SANITIZER_OPTIONS)) $(ARGS)

races: configure
	@scripts/install-packages.sh test
	@cmake --build $(BUILD) --parallel $(JOBS) --target races

bench: all
	@scripts/install-packages.sh bench
	@python3 bench/compare.py --build $(BUILD) --hotspot "$(SYSTEM_JDK)" $(ARGS)
	@$(if $(ARGS),,python3 bench/pauses.py --build $(BUILD))
	@$(if $(ARGS),,python3 bench/collectors.py --build $(BUILD) --hotspot "$(SYSTEM_JDK)")

fuzz:
	@scripts/install-packages.sh test fuzz
	@$(MAKE) configure CC=clang BUILD=build/fuzz DEBUG=1 SANITIZE=1 FUZZ=1
	@cmake --build build/fuzz --parallel $(JOBS) --target class_file_fuzzer heap_dump_fuzzer
	@scripts/fuzz.sh build/fuzz "$(SYSTEM_JDK)" $(or $(ARGS),-max_total_time=3600)

lint: configure
	@scripts/install-packages.sh test lint
	@scripts/lint.sh $(BUILD) $(JOBS)

format:
	@scripts/install-packages.sh lint
	@find src tests tools -name '*.[ch]' -exec clang-format -i {} +

clean:
	rm -rf $(BUILD)
