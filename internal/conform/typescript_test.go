//go:build cgo

package conform_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestAnUndeclaredUnionMemberLeavesTheOtherChecksOn(t *testing.T) {
	sdk := kit.Files{"sdk.d.ts": `
import type {UUID} from "node:crypto"
export type Event = {type: "word", text: string, id?: UUID} | {type: "ping", n: number} | NeverDeclared`}

	for _, c := range []struct{ name, frame, want string }{
		{"a frame that is right", `{"type": "word", "text": "a", "id": "1-2-3-4-5"}`, ""},
		{"a bound field is missing", `{"type": "word"}`, "frame-invalid text"},
		{"a wrong type", `{"type": "ping", "n": "one"}`, "frame-invalid n"},
		{"Node's UUID is a string", `{"type": "word", "text": "a", "id": 1}`, "frame-invalid id"},
		{"an event that may be the undeclared one", `{"type": "invented"}`, "warning check-partial"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Rules(checkFrames(t, sdk, "client", true, c.frame)), c.want)
		})
	}
}
