# shellcheck shell=bash disable=SC2154
# The scenes of transcript.sh, which defines the variables and functions used here.

example="$repo/testdata/example"
definition=research/adapters/parrot.yaml

scene usage
run
run --version
for command in pin show draft generate verify vendor outdated diff audit translate conform contract import schema; do
	run "$command" --help
	reads "$command"
done
for name in canonical ledger definition contract nonsense; do
	run schema "$name"
done
reads verfy
reads nothing-like-a-command
reads verify --nonsense
reads verify --offline --upstream
reads verify --ledger absent.json
reads contract list
run completion bash

sh "$repo/scripts/example.sh" "$work"
git -C "$work/parrot" mv openapi.yaml spec.yaml
commit "$work/parrot" "Move the spec"

scene example
writes pin parrot ../parrot openapi.yaml --ref v1
writes pin parrot
writes pin parrot absent.yaml
writes pin parrot --ref v9
writes generate
reads show parrot
reads show parrot POST /v1/say
reads show parrot /v1/say request
reads show parrot SayEvent 'done'
reads show parrot SayEvent type=wurd
reads show parrot SayRequest
reads show parrot /v1/say --stream ndjson
reads show parot
writes draft schema --pin parrot SayEvent --role server
writes draft parrot 'POST /v1/say'
writes draft parrot 'POST /v1/say'
cp "$example/parrot.yaml" "$definition"
reads verify
writes generate
reads verify --upstream
reads verify parot
reads verify --track-issue acme/adapters
reads verify --track-issue nonsense
reads conform parrot
reads conform parrot/say --samples
reads conform parrot --exec 'evidence translate parrot --exchange'
reads conform parrot --exec 'exit 1'
run __complete verify ''
run __complete conform ''
git -c init.defaultBranch=main init -q .
commit . "Pin v1"
reads outdated
reads outdated --check
reads diff parrot
reads diff parrot --ref v2 --text
reads diff parrot --ref main
reads diff parrot --ref main --path openapi.yaml=spec.yaml --text
reads diff --base HEAD
reads diff --base absent
writes pin parrot 'docs/*.md'
writes vendor
writes pin parrot --drop docs/faq.md
writes pin parrot --ref v2
writes pin parrot --ref v2
writes pin guide ../parrot docs --ref main
reads diff --base HEAD --text
run diff --base HEAD
reads verify
reads audit
writes audit -o audit.html
writes pin parrot --remove
writes pin guide --remove
rm "$definition"
reads verify
writes generate

scene format1
cp -R "$repo/testdata/format1/." .
reads verify --offline
reads audit --offline
writes audit --offline -o audit.html
writes audit --offline -o audit.md
writes audit -o research/evidence.json
writes generate
writes vendor
reads contract list
reads contract check
reads contract check absent
reads conform parrot/say
reads conform own --samples
reads translate parrot/say research/captures/parrot/say/hello.sse
evidence translate parrot/say research/captures/parrot/say/hello.sse >events.jsonl
echo '{"model_ref": "polly", "input": "Hello"}' >request.json
echo '{"bird": "polly", "prompt": "Hello", "volume": "quiet"}' >body.json
reads translate parrot --encode events.jsonl
reads translate parrot --request --encode request.json
reads translate parrot --request body.json
reads translate parrot --request request.json
reads translate parrot events.jsonl
reads translate nobody
sed -i.old 's/"word"/"token"/' generated/parrot.map.json
echo extra >research/sources/extra
echo stray >research/captures/stray
reads verify --offline

scene contracts
reads contract list --dir "$shared/contracts"

scene import
# The first release names unreachable pins in no fixed order, so only one is left in.
jq 'del(.adapters.hermes)' "$shared/ledgers/S18_PROTOCOL_EVIDENCE.json" >record.json
writes import record.json
reads import record.json
reads verify --ledger "$shared/ledgers/S18_PROTOCOL_EVIDENCE.json"
reads import "$shared/cases/bumps.tsv"

scene server
cp -R "$repo/examples/server/research" "$repo/examples/server/generated" .
reads verify --upstream
reads outdated
run conform ollama --samples
run conform ollama --exec 'evidence translate ollama --exchange'

scene record
cp -R "$repo/research" "$repo/generated" .
reads verify
run audit
run audit --json
run audit -o audit.html
rm generated/{acp,claude-code,codex,custom,ollama,openclaw}.map.json
run generate
files
reads outdated acp codex ollama
reads diff ollama --ref v0.13.0 --text
reads diff acp --ref main
reads diff codex --ref main
run diff codex --ref 498c71ddf6f1c45b983f972ccabca795da211a3e
for pin in acp anthropic claude-code codex ollama openclaw; do
	run show "$pin"
done
for root in 'codex /v1/responses' 'codex /v1/chat/completions' 'ollama /api/chat' 'acp SessionNotification' \
	'claude-code sdk.d.ts#SDKMessage' 'openclaw ChatEvent'; do
	read -r pin name <<<"$root"
	run show "$pin" "$name"
	run show "$pin" "$name" --json
	run show "$pin" "$name" request
	run draft new --pin "$pin" "$name"
	steady <research/adapters/new.yaml >>"$record"
	rm research/adapters/new.yaml
done

# traffic SURFACE FILE... checks and translates recordings, and runs the surface's suite.
traffic() {
	local surface=$1
	shift
	run conform "$surface" --samples
	run conform "$surface" --exec "evidence translate $surface --exchange"
	run conform "$surface" "$@"
	run conform "$surface" "$@" --strict --json
	for file in "$@"; do
		run translate "$surface" "$file"
		if [[ -f ${file%.reply}.request.json ]]; then
			run translate "$surface" --request "${file%.reply}.request.json"
		fi
	done
}

scene traffic
cp -R "$repo/research" "$repo/generated" .
recordings="$shared/recordings"
traffic codex/responses "$shared"/captures/responses-* "$recordings"/ollama/codex-responses/*.reply
traffic codex/chat "$shared"/captures/chat-* "$recordings"/ollama/codex-chat/*.reply
traffic ollama/chat "$shared"/captures/ollama-chat-* "$recordings"/ollama/ollama-chat/*.reply
traffic ollama/generate "$shared"/captures/ollama-generate-* "$recordings"/ollama/ollama-generate/*.reply
traffic acp/session "$recordings"/{gemini,opencode}/acp-session/*.reply
traffic claude-code/cli research/captures/claude-code/cli/*
for surface in gateway chat responses; do
	traffic "openclaw/$surface" "$recordings/openclaw/openclaw-$surface"/*.reply
done
