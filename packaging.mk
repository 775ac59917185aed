# Releases, installing and fuzzing. docs/building.md describes these targets.

PREFIX ?= /opt/hivemask
FUZZ_SECONDS ?= 600

ARCHITECTURES := x86_64 aarch64
PACKAGE := target/package
RELEASE := dist/release
TOOLCHAIN := $(abspath $(PACKAGE)/toolchain)
# The sysroots are CentOS 7's glibc, so nothing newer can be linked.
TOOLCHAIN_PACKAGES := rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0 \
	gcc_impl_linux-64=14.3 gcc_impl_linux-aarch64=14.3 sysroot_linux-64=2.17 sysroot_linux-aarch64=2.17
# An x86_64 with no AVX of any kind, and the oldest 64-bit Arm.
QEMU_x86_64 := qemu-x86_64 -cpu Nehalem
QEMU_aarch64 := qemu-aarch64 -cpu cortex-a53

triple = $(1)-unknown-linux-gnu
compiled = $(PACKAGE)/$(call triple,$(1))/release
sysroot = $(TOOLCHAIN)/$(1)-conda-linux-gnu/sysroot
cross_cargo = PATH="$(TOOLCHAIN)/bin:$$PATH" CARGO_TARGET_DIR=$(PACKAGE) CARGO_PROFILE_RELEASE_STRIP=true \
	CC_$(1)_unknown_linux_gnu=$(1)-conda-linux-gnu-gcc AR_$(1)_unknown_linux_gnu=$(1)-conda-linux-gnu-ar \
	RUSTFLAGS="-C linker=$(1)-conda-linux-gnu-gcc --remap-path-prefix=$${CARGO_HOME:-$$HOME/.cargo}=cargo" cargo

TAR := tar --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX
FUZZ_TARGETS := $(basename $(notdir $(wildcard fuzz/targets/*.rs)))
CARGO_FUZZ := target/tools/bin/cargo-fuzz

.PHONY: install dist fuzz

# `install` replaces a file rather than writing into it, which a running program survives.
install: build
	cd $(TREE) && find bin -type f -exec install -D {} "$(DESTDIR)$(abspath $(PREFIX))/{}" ';'
	cd $(TREE) && find include lib share register.sql -type f \
		-exec install -D -m 644 {} "$(DESTDIR)$(abspath $(PREFIX))/{}" ';'
	install -D -m 644 -t "$(DESTDIR)$(abspath $(PREFIX))/share/doc/hivemask" LICENSE NOTICE

dist: $(ARCHITECTURES:%=tarball-%)
	cp $(PACKAGE)/hivemask.jar $(RELEASE)/hivemask-$(VERSION).jar
	cd $(RELEASE) && sha256sum hivemask-* > SHA256SUMS

compile-%: $(TOOLCHAIN)/ready
	$(call cross_cargo,$*) build --locked --release --target $(call triple,$*)
	$(PYTHON) -m scripts.package.portability $(call compiled,$*)/hivemask $(call compiled,$*)/libhivemask*.so

$(PACKAGE)/hivemask.jar: $(ARCHITECTURES:%=compile-%) $(IP_DB)
	rm -rf $(RELEASE) java-shim/target
	$(PYTHON) -m scripts.generate $(call compiled,x86_64)/libhivemask_abi.so $(IP_DB) $(PACKAGE)/generated \
		$(foreach each,$(ARCHITECTURES),--native linux-$(each) $(call compiled,$(each))/libhivemask.so)
	PATH="$(TOOLCHAIN)/bin:$$PATH" $(PYTHON) -m scripts.package.licenses $(PACKAGE)/generated/resources/META-INF/THIRD-PARTY
	$(MVN) -f java-shim -Drevision=$(VERSION) -Dgenerated=$(abspath $(PACKAGE)/generated) \
		resources:resources compiler:compile jar:jar
	cp java-shim/target/hivemask.jar $@

# `build` lays out the tree, from this platform's files and the jar that is for all of them.
tarball-%: tree = $(PACKAGE)/$*/hivemask
tarball-%: $(PACKAGE)/hivemask.jar
	rm -rf $(tree)
	install -D -m 644 $< $(tree)/lib/hivemask.jar
	$(MAKE) build --old-file=$(tree)/lib/hivemask.jar TREE=$(tree) BUILT=$(call compiled,$*) GENERATED=$(PACKAGE)/generated
	cp -R $(PACKAGE)/generated/resources/META-INF/THIRD-PARTY $(wildcard README*.md deploy) docs examples $(tree)
	mkdir -p $(RELEASE)
	$(TAR) -czf $(RELEASE)/hivemask-$(VERSION)-linux-$*.tar.gz -C $(PACKAGE)/$* hivemask
	HIVEMASK_TREE=$(abspath $(tree)) HIVEMASK_PLATFORM=manylinux2014_$* \
		HIVEMASK_REGISTRY=$(abspath $(call compiled,x86_64))/libhivemask_abi.so \
		$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir $(RELEASE) .

# The library's tests, built as the release is and run on CentOS 7's own glibc.
test-qemu-%: $(TOOLCHAIN)/ready target/data/ip2region.xdb
	$(call cross_cargo,$*) test --locked --release --target $(call triple,$*) --package hivemask-core --tests \
		--config 'target.$(call triple,$*).runner="$(QEMU_$*) -L $(call sysroot,$*) -E LD_LIBRARY_PATH=$(call sysroot,$*)/lib64"'

$(TOOLCHAIN)/ready:
	@test "$$(uname -sm)" = "Linux x86_64" && command -v micromamba > /dev/null || \
		{ echo "A release is built on Linux x86_64, with micromamba. See docs/building.md." >&2; exit 1; }
	micromamba create --yes --quiet --always-copy --prefix $(TOOLCHAIN) --override-channels --channel conda-forge $(TOOLCHAIN_PACKAGES)
	@# These compilers would make every program look for libraries in this folder.
	sed -i 's/%{!static:-rpath [^}]*}//' $(TOOLCHAIN)/lib/gcc/*/*/specs
	@# Rust unwinds with libgcc_s, which every system has and a sysroot does not.
	$(foreach each,$(ARCHITECTURES),cp $(TOOLCHAIN)/lib/gcc/$(each)-*/*/libgcc_s.so.1 $(call sysroot,$(each))/lib64;)
	touch $@

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

# AddressSanitizer ships with stable Rust, behind the flag that RUSTC_BOOTSTRAP opens.
fuzz-%: $(CARGO_FUZZ) fuzz/Cargo.lock target/data/ip2region.xdb
	RUSTC_BOOTSTRAP=1 $(CARGO_FUZZ) run --debug-assertions --codegen-units 16 $* -- \
		-max_total_time=$(FUZZ_SECONDS) -timeout=30 -dict=fuzz/words.dict

$(CARGO_FUZZ):
	cargo install --locked --debug --root target/tools cargo-fuzz@0.13.2

# So that the fuzzed dependencies are the released ones.
fuzz/Cargo.lock: Cargo.lock
	cp $< $@
