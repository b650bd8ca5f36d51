#!/usr/bin/env bash
# Shows where a binary behaves otherwise than an earlier commit's does.
# Usage: compare.sh EVIDENCE REV. It exits 1 if anything differs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git -C "$here/../.." archive --prefix=base/ "$2" | tar -x -C "$work"
go build -C "$work/base" -trimpath -o "$work/evidence" ./cmd/evidence
bash "$here/transcript.sh" "$work/evidence" "$work/before"
bash "$here/transcript.sh" "$1" "$work/after"
diff --recursive --unified --text --show-function-line='^=== ' "$work/before" "$work/after"
echo "$(cat "$work"/after/* | grep -ac '^=== ') runs print and write the same as at $2"
