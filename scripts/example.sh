#!/bin/sh
# Makes the manual's example upstream: a git repository with the tags v1 and v2.
# Usage: example.sh DIR. It makes DIR/parrot, and an empty DIR/project beside it.
set -eu
example=$(cd "$(dirname "$0")/../testdata/example" && pwd)
mkdir -p "${1:?name a folder}/project/research/adapters"
mkdir "$1/parrot"
cd "$1/parrot"

# Fixed settings, names and dates give the same commit ids on every machine.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Example GIT_AUTHOR_EMAIL=example@parrot.example GIT_AUTHOR_DATE=2026-01-01T00:00:00Z
export GIT_COMMITTER_NAME=Example GIT_COMMITTER_EMAIL=example@parrot.example GIT_COMMITTER_DATE=2026-01-01T00:00:00Z

git -c init.defaultBranch=main init -q
cp -R "$example/common/." .
for version in v1 v2; do
	cp "$example/$version/openapi.yaml" .
	git add .
	git commit -qm "Release $version"
	git tag "$version"
done
