#!/usr/bin/env bash
# Records what a binary prints and writes, for every command in every format.
# Usage: transcript.sh EVIDENCE OUT
#
# OUT gets one file a scene. Two binaries behave alike if their folders are
# equal. The record holds upstream's text, so it is never committed.
set -euo pipefail

repo=$(cd "$(dirname "$0")/../.." && pwd)
shared=$(cd "$repo/../shared" && pwd)
evidence=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Scenes call the binary by name, as a CLI contract and `conform --exec` do.
mkdir "$work/bin"
ln -s "$evidence" "$work/bin/evidence"
export PATH="$work/bin:$PATH"
export EVIDENCE_MIRROR="$shared/upstream"
export EVIDENCE_CACHE="${EVIDENCE_TEST_CACHE:?name a cache that holds the npm pins; evidence verify fills one}"
unset GITHUB_TOKEN GH_TOKEN

# Fixed dates and names give the example upstream the same commit ids on every run.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Example GIT_AUTHOR_EMAIL=example@parrot.example GIT_AUTHOR_DATE=2026-01-01T00:00:00Z
export GIT_COMMITTER_NAME=Example GIT_COMMITTER_EMAIL=example@parrot.example GIT_COMMITTER_DATE=2026-01-01T00:00:00Z

formats=(text json markdown github sarif)

# scene NAME starts a record, in an empty folder.
scene() {
	record="$out/$1.txt"
	: >"$record"
	mkdir "$work/$1"
	cd "$work/$1"
}

# steady removes what differs from run to run: folders, the date and the version.
steady() {
	sed -e "s|$work|WORK|g" -e "s|$shared|SHARED|g" -e "s|$repo|REPO|g" \
		-e "s|$(date -u +%F)|TODAY|g" -e 's|^evidence version .*|evidence version|'
}

# run ARGS... records one run: both outputs and the exit code.
run() {
	local code=0
	evidence "$@" >"$work/stdout" 2>"$work/stderr" </dev/null || code=$?
	{
		echo "=== evidence $*"
		cat "$work/stdout"
		echo "--- stderr"
		cat "$work/stderr"
		echo "--- exit $code"
	} | steady >>"$record"
}

# files records the project as it is now.
files() {
	find . -name .git -prune -o -type f -print | LC_ALL=C sort | while read -r file; do
		echo "--- file $file"
		cat "$file"
	done | steady >>"$record"
}

# reads ARGS... runs a command in each format.
reads() {
	for format in "${formats[@]}"; do
		run "$@" --format "$format"
	done
}

# writes ARGS... runs a command in each format, each time from the same files.
writes() {
	local project=$PWD
	cp -a "$project" "$work/before"
	for format in "${formats[@]}"; do
		find "$project" -mindepth 1 -delete
		cp -a "$work/before/." "$project"
		run "$@" --format "$format"
		files
	done
	rm -rf "$work/before"
}

commit() {
	git -C "$1" add -A
	git -C "$1" commit -qm "$2"
}

# shellcheck source=scripts/compare/scenes.sh
source "$repo/scripts/compare/scenes.sh"
