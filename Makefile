VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
GOBUILD = -trimpath -ldflags '-s -w -X evidence/internal/cli.release=$(VERSION)'
TARGETS ?= linux/amd64 linux/arm64 windows/amd64
FUZZTIME ?= 2m
BASE ?= HEAD
PROGRAMS ?= ollama openclaw gemini opencode codex claude

.PHONY: build demo test lint install dist bench compare mutate fuzz live

build:
	go build $(GOBUILD) -o bin/evidence ./cmd/evidence

demo: build
	@sh scripts/demo.sh bin/evidence

test:
	go test -timeout 30m ./...

lint:
	@test -z "$$(gofmt -l .)" || { echo "gofmt would change:"; gofmt -l .; exit 1; }
	go vet -tags live ./...
	golangci-lint run --build-tags live ./...
	shellcheck .ci/run scripts/*.sh scripts/compare/*.sh

install:
	go install $(GOBUILD) ./cmd/evidence

dist:
	sh scripts/dist.sh '$(VERSION)' $(TARGETS)

# With EVIDENCE_BENCH_BASE=path/to/an/earlier/evidence, it also compares the CPU time with that build's (x-base).
bench: build
	go build -o bin/bareparse ./bench/bareparse
	test -x bin/oasdiff || GOBIN=$(CURDIR)/bin go install github.com/oasdiff/oasdiff@v1.39.0
	npm install --prefix bin --ignore-scripts --silent openapi-typescript@7.13.0 typescript@5.9.3 @ai-sdk/openai@3.0.141 \
		openai@7.79.0 @stoplight/prism-cli@5.16.0
	go test ./bench -run '^$$' -bench . -benchtime 1x -timeout 45m

# With UPDATE=1, the new recordings replace those in research/captures.
live: build
	UPDATE='$(UPDATE)' bash scripts/live.sh $(PROGRAMS)

compare: build
	bash scripts/compare/compare.sh bin/evidence '$(BASE)'

mutate:
	go run ./scripts/mutate

fuzz:
	@set -e; for file in $$(grep -rl '^func Fuzz' --include '*_test.go' .); do \
		for target in $$(grep -o '^func Fuzz[A-Za-z]*' $$file | cut -c6-); do \
			go test $$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
		done; \
	done
