//go:build cgo

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

// sdkTrial gives each frame to the SDK as a stream of its own, and prints whether the SDK refused it.
const sdkTrial = `
import {readFileSync} from "node:fs";
import {createOpenAI} from "@ai-sdk/openai";

async function isRefused(frame) {
  const fetch = async () => new Response("data: " + frame + "\n\n", {headers: {"content-type": "text/event-stream"}});
  const model = createOpenAI({apiKey: "none", baseURL: "http://127.0.0.1:1", fetch}).responses("m");
  const refuses = (error) => error?.name === "AI_TypeValidationError";
  try {
    const {stream} = await model.doStream({prompt: [{role: "user", content: [{type: "text", text: "hi"}]}]});
    for await (const part of stream) if (refuses(part.error)) return true;
  } catch (error) {
    return refuses(error);
  }
  return false;
}
console.log(JSON.stringify(await Promise.all(JSON.parse(readFileSync(0, "utf8")).map(isRefused))));
`

func TestTheNullsThatBreakARealSDK(t *testing.T) {
	t.Parallel()
	modules := kit.NodeModules(t, "@ai-sdk/openai", "zod")
	p := realProject(t)
	kit.Check(t, os.CopyFS(filepath.Join(p.Dir, "src"), os.DirFS(filepath.Join(modules, "@ai-sdk/openai/src"))))
	p.Write(kit.Files{"research/adapters/openai.yaml": `surfaces: {responses: {route: POST /v1/responses, stream: sse,
  code: {events: src/responses/openai-responses-api.ts#openaiResponsesChunkSchema}}}`})
	p.Run(0, "pin", "openai", "github.com/openai/openai-openapi", "openapi.yaml", "--ref", laterOpenAI)
	findings := p.Findings(2, "verify")

	var frames []string
	for _, wire := range []string{"item.error", "item.tools.*.description", "item.action.timeout_ms", "item.result"} {
		i := slices.IndexFunc(findings, func(f finding.Finding) bool {
			return f.Rule == finding.CodeTooStrict && f.Wire == wire && strings.Contains(f.Message, "may be null")
		})
		if i < 0 {
			t.Fatalf("nothing says that %s may be null", wire)
		}
		frames = append(frames, string(findings[i].Example))
	}

	schema := openAISchema(t, laterOpenAI, "ResponseOutputItemDoneEvent/properties/item")
	for i, frame := range frames {
		value := kit.ParseJSON(t, frame)
		kit.Check(t, schema.Validate(value.(map[string]any)["item"]))
		frames[i] = doc.Compact(value)
	}

	const sound = `{"type":"response.output_text.delta","item_id":"a","delta":"b"}`
	cmd := subprocess.Command(t.Context(), []string{"PATH"}, kit.Program(t, "node"), "--input-type=module", "--eval", sdkTrial)
	cmd.Dir = filepath.Dir(modules)
	cmd.Stdin = strings.NewReader(doc.Compact(append(frames, sound)))
	output, err := cmd.Output()
	kit.Check(t, err)
	var refused []bool
	kit.Check(t, json.Unmarshal(output, &refused))
	kit.Equal(t, refused, []bool{true, true, true, true, false})
}
