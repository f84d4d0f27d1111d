# Each target installs the packages that it needs and lacks. See README.md.

PREFIX ?= /usr/local
# For each fuzzer: seconds, and inputs to try if that comes first.
SECONDS ?= 60
RUNS ?= -1
# Arguments for the benchmark, such as --section main --runs 5.
ARGS ?=
SUITES ?= bookworm trixie

RELEASE := build/release
VENV := $(CURDIR)/build/venv
BENCH_VENV := $(CURDIR)/build/bench-venv
STATIC := $(CURDIR)/build/static
FUZZERS := cells detection expression inputs key_grammar logs scanner sorting
THREADED := base io sort pipeline gnu api

# One translation unit for each layer compiles in half the time, and inlines across files.
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DROWSORT_WERROR=$(if $(CI),ON,OFF) \
	-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
	-DCMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache)
RELEASED = $(CONFIGURE) -B $(RELEASE) -DROWSORT_STATIC_DIR=$$(test -d $(STATIC) && echo $(STATIC))
# Clang warns of a deprecated call inside GCC 12's std::stable_sort.
SANITIZED = $(CONFIGURE) -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None \
	-DCMAKE_CXX_FLAGS='-O1 -gline-tables-only -Wno-deprecated-declarations' -DROWSORT_TESTS=ON
WITH_PYTHON = -DROWSORT_PYTHON=ON -DPython_EXECUTABLE=$(VENV)/bin/python
# Takes the build folder of the command, and that of the Python package if it is another.
PYTEST = ROWSORT_BUILD=$(CURDIR)/$(1) PYTHONPATH=$(CURDIR)/$(or $(2),$(1))/python \
	PATH=$(VENV)/bin:$$PATH pytest -q
CTEST = ctest --test-dir $(1) --output-on-failure -j 2

.PHONY: build demo install package test everything sanitize asan tsan fuzz lint test-arm64 \
	test-bare bench bench-spark clean

$(STATIC):
	@scripts/setup build static
	@scripts/static-libraries $@ || \
		echo "Debian's source packages are out of reach, so the command will use shared libraries." >&2

build: | $(STATIC)
	@scripts/setup build
	@$(RELEASED)
	cmake --build $(RELEASE) --target rowsort_cli

demo: build
	$(RELEASE)/src/rowsort -k 'Score-, Name+' examples/results.csv

install: build
	cmake --build $(RELEASE) --target rowsort
	cmake --install $(RELEASE) --prefix '$(PREFIX)'

$(VENV)/ready: requirements-dev.txt
$(BENCH_VENV)/ready: bench/requirements.txt
$(VENV)/ready $(BENCH_VENV)/ready:
	@scripts/setup python
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

# The command, the libraries, the Python package and the tests.
everything: $(VENV)/ready | $(STATIC)
	@scripts/setup build python test package
	@$(RELEASED) -DROWSORT_TESTS=ON $(WITH_PYTHON)
	cmake --build $(RELEASE)

package: everything
	PATH=$(VENV)/bin:$$PATH scripts/package $(RELEASE)

test: everything
	@scripts/setup spark
	@scripts/setup-minio build/minio
	$(call CTEST,$(RELEASE))
	$(call PYTEST,$(RELEASE)) -n 2 --dist loadfile tests

sanitize: asan tsan

# The fuzzers share this build.
build/asan/build.ninja: $(VENV)/ready
	@scripts/setup build test checks
	@$(SANITIZED) -B build/asan -DROWSORT_SANITIZE=address,undefined,fuzzer-no-link $(WITH_PYTHON)

build/tsan/build.ninja:
	@scripts/setup build test checks
	@$(SANITIZED) -B build/tsan -DROWSORT_SANITIZE=thread

# Only Python reaches the layers for Arrow and Spark, and it needs the runtime loaded first.
asan: build/asan/build.ninja build
	cmake --build build/asan
	$(call CTEST,build/asan)
	$(call PYTEST,build/asan) -n 2 -m 'not memory' tests/command
	ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$$(clang++-19 -print-file-name=libclang_rt.asan-$$(uname -m).so) libstdc++.so.6" \
		$(call PYTEST,$(RELEASE),build/asan) -n 2 -m 'not memory' tests/python/test_frames*.py \
		tests/python/test_api_file_objects.py tests/spark/test_spark_stages.py \
		tests/parquet/test_random_tables.py tests/parquet/test_streams.py

tsan: build/tsan/build.ninja $(VENV)/ready
	cmake --build build/tsan --target rowsort_cli rowsort_spilling $(addsuffix _test,$(THREADED))
	$(call CTEST,build/tsan) -R '^($(subst $() ,|,$(THREADED)))$$'
	$(call PYTEST,build/tsan) -n 2 -m 'not memory' $(addprefix tests/command/test_, \
		cases.py compression.py genomics_headers.py gnu.py logs.py streaming.py timeline.py transcripts.py)

fuzz: build/asan/build.ninja
	cmake --build build/asan --target $(addprefix fuzz_,$(FUZZERS))
	printf '%s\n' $(FUZZERS) | xargs -P 2 -I % sh -c 'mkdir -p build/corpus/% && \
		build/asan/tests/fuzz_% -seed=1 -runs=$(RUNS) -max_total_time=$(SECONDS) -max_len=2048 \
		-verbosity=0 -print_funcs=0 -artifact_prefix=build/corpus/%- build/corpus/% tests/cases'

lint: everything
	@scripts/setup checks
	git ls-files -z '*.cc' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	nice scripts/tidy $(RELEASE)

test-arm64:
	@scripts/setup build test arm64
	scripts/test-arm64 build/arm64

# As root. Each system is made anew, and takes about a quarter of an hour.
test-bare:
	@scripts/setup bare
	for suite in $(SUITES); do scripts/test-bare $$suite build/bare-$$suite || exit 1; done

build/qsv:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --override-channels --channel conda-forge \
		qsv=14.0.0

build/lnav:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --override-channels --channel conda-forge \
		lnav=0.13.2

bench: everything $(BENCH_VENV)/ready build/qsv build/lnav
	@scripts/setup bench
	PATH=$$PATH:$(CURDIR)/build/qsv/bin:$(CURDIR)/build/lnav/bin \
		$(BENCH_VENV)/bin/python -m bench --rowsort $(RELEASE)/src/rowsort $(ARGS)

bench-spark: everything
	@scripts/setup spark bench
	PYTHONPATH=$(CURDIR)/$(RELEASE)/python \
		$(VENV)/bin/python -m bench.spark --rowsort $(RELEASE)/src/rowsort $(ARGS)

clean:
	rm -rf build dist
