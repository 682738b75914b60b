# Only Go is needed, except where a target says otherwise.

LINT_VERSION := 2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(LINT_VERSION)/bin/golangci-lint
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := .tools/apidiff-$(APIDIFF_VERSION)/apidiff
HOOKED_ROOT := $(abspath .tools/hooked-goroot)
LINT_HOOKED := GOROOT=$(HOOKED_ROOT) $(abspath $(GOLANGCI_LINT)) run -c $(abspath .golangci.yml) --build-tags jthreads_hooked --tests=false
RELEASE := f9164c4
HARSH := ./internal/stress ./internal/conformance -harsh
PLATFORMS := linux/arm64 darwin/arm64 windows/amd64 js/wasm
# What runs in a user's program, as opposed to the tools that build or analyse one.
LIBRARY = $(shell go list ./status ./jthread/... ./monitor ./locksupport ./internal/... | grep -Ev '/(explore|hooked|packaging|vet)')
# These import every package that differs by system. The rest triple the time: make cross CROSS=./...
CROSS := ./jthread ./monitor ./locksupport ./internal/callers
CONFORMANCE := internal/conformance/testdata
ARM64 = GOARCH=arm64 go test -vet=off $(if $(filter arm64,$(shell go env GOHOSTARCH)),,-exec qemu-aarch64)
JAVA := $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)java

# Property tests take the same cases every time.
export RAPID_SEED ?= 1
# Otherwise every race-enabled test binary sleeps for a second before it exits.
export GORACE ?= atexit_sleep_ms=0

.PHONY: demo test test-builds test-parkers test-explore test-arm64 lint api cross explore mutants stress bench bench-table record jvm-check jdk25

demo: # the six states, with their words
	@go run ./examples/states

test: # every test, and again with the race detector where goroutines meet; lint does the vetting
	go test -vet=off ./...
	go test -vet=off -race $$(go list ./... | grep -Ev '/(j?vet|packaging)')
	go test -vet=off ./internal/stress -cpu 1,8
	go test -vet=off ./internal/stress -cpu 1,8 -race
	go -C bench test -vet=off ./...

test-builds: # the quick tests on 32 bits, on slow goroutine ids, and with our own protocols race-checked
	GOARCH=386 go test -short -vet=off $(LIBRARY)
	go test -short -vet=off -tags jthreads_wronggoid $(LIBRARY)
	go test -short -vet=off -race -tags jthreads_unmasked $(LIBRARY)

test-parkers: # both parkers, under constant collections, moving stacks and a profiler
	go test -vet=off $(HARSH) -cpu 1,2,8
	go test -vet=off -tags purego $(HARSH) -cpu 1,2,8
	GOARCH=386 go test -vet=off $(HARSH)

test-explore: # explore.Test on its buggy programs and their twins; downloads a second Go toolchain; FLAGS=-more adds -race and 386
	go test -vet=off ./jthread/explore -long $(FLAGS)

test-arm64: # needs qemu-user, or an arm64 machine
	$(ARM64) -short $(LIBRARY)
	$(ARM64) $(HARSH)

lint: export GOGC ?= 400
lint: $(GOLANGCI_LINT) # the later passes are for the files that build tags hide from the first
	go build ./...
	go vet ./...
	go -C bench vet ./...
	go tool jvet ./...
	$(GOLANGCI_LINT) run
	GOFLAGS=-race $(GOLANGCI_LINT) run --tests=false ./internal/prim ./internal/race
	$(GOLANGCI_LINT) run --build-tags jthreads_explore,jthreads_wronggoid $(addprefix ./internal/,explore/... goid park prim)
	rm -rf $(HOOKED_ROOT) && go run ./internal/hooked/mkroot $(HOOKED_ROOT)
	$(LINT_HOOKED) ./internal/prim ./internal/thread ./jthread/explore
	cd $(HOOKED_ROOT)/src && $(LINT_HOOKED) ./internal/jexplore/engine
	! gofmt -l internal/hooked/_goroot jthread/explore/testdata | grep .
	cd bench && ../$(GOLANGCI_LINT) run

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

api: $(APIDIFF) # no program written against the last release breaks; needs the git history
	.ci/api-check $(APIDIFF) $(RELEASE)

$(APIDIFF):
	GOBIN=$(abspath $(@D)) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

cross: # build for other systems, without cgo; unoptimised, which is a third quicker
	$(foreach p,$(PLATFORMS),CGO_ENABLED=0 GOOS=$(subst /, GOARCH=,$(p)) go build -gcflags='all=-N -l -dwarf=false' $(CROSS) &&) true

explore: # every interleaving of the real code, within bounds
	go test -vet=off -short -tags jthreads_explore ./internal/explore/mutants
	go test -vet=off -tags jthreads_explore ./internal/explore

mutants: # the explorer must catch each seeded fault
	go test -count=1 -tags jthreads_explore ./internal/explore/mutants

stress: # the stress, model and scale tests at full size, with a fresh seed
	RAPID_SEED=0 go test ./internal/stress -long -cpu 1,2,8 -timeout 30m
	RAPID_SEED=0 go test ./internal/stress -long -cpu 1,2,8 -timeout 30m -race
	RAPID_SEED=0 go test ./internal/stress -long -cpu 1,2,8 -timeout 30m -harsh
	RAPID_SEED=0 go test -tags purego ./internal/stress -long -cpu 1,2,8 -timeout 30m -harsh

bench: # go test -bench output, for benchstat
	@go -C bench test -vet=off -run '^$$' -bench . -benchmem $(FLAGS)

bench-table: # ratios beside Go, and beside HotSpot if there is a JDK
	go -C bench run . $(FLAGS)

record: jdk25 # re-record the conformance scenarios on HotSpot; needs Linux
	cd $(CONFORMANCE) && $(JAVA) --add-opens java.base/java.lang=ALL-UNNAMED Recorder.java $(FLAGS) scenarios/*.scn
	cd $(CONFORMANCE) && $(JAVA) ExecutorRecorder.java $(FLAGS) executors

jvm-check: jdk25 # confirm on HotSpot the corner cases that the tests assume
	$(foreach f,$(wildcard $(CONFORMANCE)/jvm/*.java),$(JAVA) $(f) &&) true

jdk25:
	@$(JAVA) -version 2>&1 | grep -q 'version "25' || { \
		echo 'This needs JDK 25 in JAVA_HOME or on PATH. To get one:'; \
		echo '  micromamba create -p ~/jdk25 -c conda-forge openjdk=25 && export JAVA_HOME=~/jdk25'; \
		exit 1; } >&2
