#!/bin/sh
# Runs the main job on the example upstream, in a temporary folder.
# Usage: demo.sh [EVIDENCE]. It fails if any step exits otherwise than it should.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
evidence=$(command -v "${1:-evidence}")
evidence=$(cd "$(dirname "$evidence")" && pwd)/$(basename "$evidence")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export EVIDENCE_CACHE="$work/cache" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# expect CODE ARGS... runs evidence, and checks its exit code.
expect() {
	want=$1
	got=0
	shift
	printf '\n$ evidence %s\n' "$*"
	"$evidence" "$@" || got=$?
	echo "(exit $got)"
	if [ "$got" -ne "$want" ]; then
		echo "demo: that should have exited $want" >&2
		exit 1
	fi
}

sh "$scripts/example.sh" "$work"
cd "$work/project"

echo "== Pin upstream, and generate the adapter's map"
expect 0 pin parrot ../parrot openapi.yaml --ref v1
expect 0 show parrot POST /v1/say
cp "$scripts/../testdata/example/parrot.yaml" research/adapters
expect 0 generate
expect 0 verify

printf '\n== Someone edits the map by hand\n'
sed 's/\["word"\]/["token"]/' generated/parrot.map.json >edited
mv edited generated/parrot.map.json
expect 2 verify
expect 0 generate

printf '\n== Upstream renames a field that the adapter reads\n'
expect 2 pin parrot --ref v2
expect 2 verify
printf '\nBoth faults were caught.\n'
