#!/bin/sh
# Packs the programs of the archives in dist as one npm package, and writes the checksums of all.
# Usage: pack.sh VERSION
set -eu
cd "$(dirname "$0")/.."
version=$1
package=$(mktemp -d)
trap 'rm -rf "$package"' EXIT
cp LICENSE README.md npm/package.json npm/evidence.js "$package"

for archive in dist/*.tar.gz; do
	name=$(basename "$archive" .tar.gz)
	target=${name#"evidence-$version-"}
	program=evidence
	case $target in windows-*) program=evidence.exe ;; esac
	mkdir -p "$package/programs/$target"
	tar -C "$package/programs/$target" --strip-components 1 -xzf "$archive" "$name/$program"
done

# A build that is of no tag has no version that npm would take.
case $version in
v[0-9]*.[0-9]*.[0-9]*) number=${version#v} ;;
*) number=0.0.0-g$version ;;
esac
(cd "$package" && npm pkg set "version=$number" && npm pack --silent --pack-destination "$OLDPWD/dist")

cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *gz; else shasum -a 256 -- *gz; fi >SHA256SUMS
cat SHA256SUMS
