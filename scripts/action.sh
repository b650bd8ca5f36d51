#!/usr/bin/env bash
# The step of action.yml. It builds the tool from the action's own files, so it needs no address and no variable.
set -euo pipefail
bin=$RUNNER_TEMP/evidence-bin
GOBIN=$bin GOTOOLCHAIN=auto GOWORK=off go -C "$GITHUB_ACTION_PATH" install -trimpath -buildvcs=false \
	-ldflags "-X evidence/internal/cli.release=${ACTION_REF:-devel}" ./cmd/evidence
echo "$bin" >>"$GITHUB_PATH"

# With no NUL to stop at, read takes every line and then reports the end.
read -r -d '' -a args <<<"$INPUT_ARGS" || true
if ((${#args[@]})); then
	cd "$INPUT_DIRECTORY"
	GITHUB_TOKEN=$INPUT_TOKEN "$bin/evidence" "${args[@]}"
fi
