#!/usr/bin/env bash
# Installs real programs, and runs the tests of live/ on them with no network but loopback.
# Usage: live.sh PROGRAM...   It needs Linux, micromamba and npm. See docs/live.md.
set -euo pipefail
cd "$(dirname "$0")/.."
programs=${EVIDENCE_LIVE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/evidence-live}

# Each install is in a folder named after its version, and counts only once it is whole.
conda_install() {
	local dir=$programs/$1
	test -e "$dir/.installed" && return
	rm -rf "$dir"
	micromamba create --yes --quiet --prefix "$dir" --channel conda-forge "$2"
	touch "$dir/.installed"
}

npm_install() {
	local node=$programs/node-24.16.0/bin
	local dir=$programs/$1-${2##*@}
	conda_install node-24.16.0 nodejs=24.16.0
	if ! test -e "$dir/.installed"; then
		PATH=$node:$PATH npm install --prefix "$dir" --ignore-scripts --silent "$2"
		touch "$dir/.installed"
	fi
	folders+=("LIVE_NODE=$node" "LIVE_${1^^}=$dir/node_modules")
}

folders=()
for program in "$@"; do
	case $program in
	ollama)
		conda_install ollama-0.24.0 'ollama=0.24.0=cpu*'
		folders+=("LIVE_OLLAMA=$programs/ollama-0.24.0/bin")
		;;
	openclaw) npm_install openclaw openclaw@2026.9.1 ;;
	gemini) npm_install gemini @google/gemini-cli@0.72.0 ;;
	opencode) npm_install opencode opencode-ai@1.19.5 ;;
	codex) npm_install codex @openai/codex@0.177.3 ;;
	claude) npm_install claude @anthropic-ai/claude-code@2.1.358 ;;
	*)
		echo "there is no program $program; choose from ollama openclaw gemini opencode codex claude" >&2
		exit 1
		;;
	esac
done

# The pins must be in the cache before the network goes. One that cannot be had fails the test that needs it.
export EVIDENCE_CACHE=${EVIDENCE_CACHE:-$programs/cache}
bin/evidence verify >/dev/null || true
go build -o bin/responses-server ./examples/responses-server
go test -c -tags live -o bin/live.test ./live

tests=$(IFS='|' && echo "$*")
as_root=()
test "$(id -u)" -eq 0 || as_root=(--map-root-user)
# shellcheck disable=SC2016 # the inner shell expands it
unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' sh \
	env -i PATH="$PWD/bin:/usr/bin:/bin" EVIDENCE_CACHE="$EVIDENCE_CACHE" "${folders[@]}" \
	bin/live.test -test.v -test.timeout 30m -test.run "(?i)^Test($tests)\$" ${UPDATE:+-update}
