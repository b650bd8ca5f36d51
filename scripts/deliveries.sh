#!/usr/bin/env bash
# Runs the tool outside the checkout, in each form in which people get it. Run `make dist` first.
# It needs wine, pre-commit and npm, and GO122 set to the go program of that version.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export EVIDENCE_CACHE=$work/cache GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com

demo() { sh "$root/scripts/demo.sh" "$1" >"$work/demo.log" || { cat "$work/demo.log" && false; }; }
unpack() { mkdir "$1" && tar -C "$1" --strip-components 1 -xzf "$root"/dist/*-"$1".tar.gz; }

# exits CODE COMMAND... checks a command's exit code, and leaves what it printed in $work/out.
exits() {
	local want=$1 got=0
	shift
	"$@" >"$work/out" 2>&1 </dev/null || got=$?
	((got == want)) || { cat "$work/out" && echo "$* exited $got, and not $want" && false; }
}

# reads_typescript EVIDENCE... pins a type, and has the tool refuse a field that the type lacks.
reads_typescript() (
	cd "$(mktemp -d "$work/types.XXXX")"
	git init -q sdk
	echo 'export type Event = { type: "delta"; text: string } | { type: "done" };' >sdk/sdk.d.ts
	git -C sdk add . && git -C sdk commit -qm Types
	mkdir project && cd project
	exits 0 "$@" pin sdk ../sdk sdk.d.ts
	exits 0 "$@" draft sdk Event
	exits 0 "$@" generate
	exits 0 "$@" verify
	sed -i 's/text: text/text: words/' research/adapters/sdk.yaml
	exits 2 "$@" verify
	grep -q field-absent "$work/out"
)

echo "== The archives"
(cd "$root/dist" && sha256sum --check --quiet SHA256SUMS)
for target in linux-amd64 linux-arm64; do
	unpack $target
	file $target/evidence | grep -q 'statically linked'
	go version -m $target/evidence | grep -q CGO_ENABLED=1
done
own=$work/linux-$(go env GOARCH)/evidence
demo "$own"
reads_typescript "$own"

echo "== The npm package"
npm install --prefix node --ignore-scripts --silent "$root"/dist/*.tgz
demo node/node_modules/.bin/evidence
(cd node && npx --no-install evidence version | grep -q '^evidence ')

echo "== Windows, under Wine"
unpack windows-amd64
export WINEPREFIX=$work/wine WINEDEBUG=-all
wineboot --init >/dev/null 2>&1
# Wine 8 lacks this library, from which Go takes random bytes.
cat >prng.c <<'EOF'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG size);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return SystemFunction036(buffer, size); }
EOF
PATH=$(echo "${XDG_CACHE_HOME:-$HOME/.cache}"/evidence-zig-*/bin):$PATH \
	zig cc -target x86_64-windows-gnu -shared prng.c -ladvapi32 -o wine/drive_c/windows/system32/bcryptprimitives.dll
windows=(env EVIDENCE_CACHE='C:\cache' wine "$work/windows-amd64/evidence.exe")
reads_typescript "${windows[@]}"
# cmd must get a command line whole, with its quotes.
(
	sh "$root/scripts/example.sh" "$work/example" >/dev/null
	cd "$work/example/project"
	exits 0 "${windows[@]}" pin parrot ../parrot openapi.yaml --ref v1
	cp "$root/testdata/example/parrot.yaml" research/adapters
	exits 0 "${windows[@]}" generate
	cp "$work/windows-amd64/evidence.exe" "my adapter.exe"
	exits 0 "${windows[@]}" conform parrot/say --exec '"my adapter.exe" translate "parrot/say" --exchange'
	rm "my adapter.exe"
)
wineserver --kill || true

echo "== The action, from a clone"
git clone -q "file://$root" action
action() {
	GITHUB_ACTION_PATH=$work/action RUNNER_TEMP=$work GITHUB_PATH=$work/path \
		INPUT_ARGS=$1 INPUT_DIRECTORY=example/project INPUT_TOKEN='' bash action/scripts/action.sh
}
exits 0 action "verify --upstream --format github"
exits 1 action "verify no-such-adapter"
demo "$(head -n 1 path)/evidence"

echo "== The hook of pre-commit, for a project in a subfolder"
mkdir -p hooked/services
exits 0 "$own" -C example/project vendor
cp -R example/project hooked/services
rm -rf hooked/services/project/.git
(
	cd hooked
	git init -q
	echo "repos: [{repo: 'file://$root', rev: '$(git -C "$root" rev-parse HEAD)', hooks: [{id: evidence-verify}]}]" \
		>.pre-commit-config.yaml
	export PRE_COMMIT_HOME=$work/pre-commit GOMODCACHE GOFLAGS="-modcacherw -trimpath"
	GOMODCACHE=$(go env GOMODCACHE)
	exits 0 pre-commit install
	git add .
	exits 0 git commit -m "Add the adapter"
	git rm -q services/project/generated/parrot.map.json
	exits 1 git commit -m "Delete its map"
	grep -q parrot.map.json "$work/out"
)

echo "== The runtime, with Go 1.22"
mkdir module
(
	cd module
	printf 'module example.com/app\n\ngo 1.22\n' >go.mod
	exits 0 "$own" runtime go eventmap
	cat >main.go <<'EOF'
package main

import (
	"fmt"
	"os"
	"strings"

	"example.com/app/eventmap"
)

func main() {
	m, _ := eventmap.Load(os.Stdin)
	codec, _ := m.Codec("say")
	event, _ := codec.NewDecoder(strings.NewReader("data: {\"type\":\"word\",\"text\":\"Hello\"}\n\n")).Next()
	fmt.Println(event.Payload["text"])
}
EOF
	older() { GOROOT='' GOTOOLCHAIN=local GOPROXY=off "$GO122" "$@"; }
	older version | grep -q 'go1\.22'
	older vet ./...
	older run . <../example/project/generated/parrot.map.json | grep -qx Hello
)
echo "Each delivery works"
