.PHONY: build demo test lint

build:
	go build -o bin/evidence ./cmd/evidence

demo: build
	@sh scripts/demo.sh bin/evidence

test:
	go test ./...

lint:
	@test -z "$$(gofmt -l .)" || { echo "gofmt would change:"; gofmt -l .; exit 1; }
	go vet ./...
	golangci-lint run ./...
