#!/bin/sh
# Builds an archive for each OS/ARCH, with checksums, in dist.
# Usage: dist.sh VERSION OS/ARCH... Only this machine's own target can use cgo.
set -eu
cd "$(dirname "$0")/.."
version=$1
shift
rm -rf dist
mkdir dist
for target; do
	os=${target%/*} arch=${target#*/} cgo=0 program=evidence
	name=evidence-$version-$os-$arch
	if [ "$target" = "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ]; then cgo=$(go env CGO_ENABLED); fi
	if [ "$os" = windows ]; then program=evidence.exe; fi
	CGO_ENABLED=$cgo GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X evidence/internal/cli.release=$version" \
		-o "dist/$name/$program" ./cmd/evidence
	cp -R LICENSE README.md docs "dist/$name"
	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/$name"
done
cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi >SHA256SUMS
cat SHA256SUMS
