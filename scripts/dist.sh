#!/bin/sh
# Builds an archive for each OS/ARCH in dist, with every reader.
# Usage: dist.sh VERSION OS/ARCH... zig compiles the C for Linux and Windows. macOS is built on macOS.
set -eu
cd "$(dirname "$0")/.."
version=$1
shift

# The folder is outside the checkout, since Go would look into it there.
zig_home=${XDG_CACHE_HOME:-$HOME/.cache}/evidence-zig-0.15.2
use_zig() {
	if [ ! -x "$zig_home/bin/zig" ]; then
		command -v micromamba >/dev/null || fail "it needs micromamba, to get zig from conda-forge"
		micromamba create --yes --quiet --prefix "$zig_home" --channel conda-forge zig=0.15.2
	fi
	PATH=$zig_home/bin:$PATH
	compiler="zig cc -target $1"
}

fail() {
	echo "dist: $1" >&2
	exit 1
}

rm -rf dist
mkdir dist
for target; do
	os=${target%/*}
	arch=${target#*/}
	program=evidence
	linking=
	case $arch in
	amd64) cpu=x86_64 ;;
	arm64) cpu=aarch64 ;;
	*) fail "$target is no target; the processors are amd64 and arm64" ;;
	esac
	case $os in
	linux)
		use_zig "$cpu-linux-musl"
		linking="-linkmode external -extldflags -static"
		;;
	windows)
		use_zig "$cpu-windows-gnu"
		program=evidence.exe
		;;
	darwin)
		[ "$(go env GOHOSTOS)" = darwin ] || fail "$target needs Apple's libraries, so build it on macOS"
		compiler=clang
		;;
	*) fail "$target is no target; the systems are linux, windows and darwin" ;;
	esac

	name=evidence-$version-$os-$arch
	CGO_ENABLED=1 CC=$compiler GOOS=$os GOARCH=$arch go build -trimpath -tags netgo,osusergo \
		-ldflags "-s -w $linking -X evidence/internal/cli.release=$version" -o "dist/$name/$program" ./cmd/evidence
	rm -f "dist/$name"/*.pdb
	cp -R LICENSE README.md docs "dist/$name"
	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/$name"
done
sh scripts/pack.sh "$version"
