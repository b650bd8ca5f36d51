package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// TestEveryRuleIsTriggeredAndDocumented has one way to meet each rule, from the example project.
func TestEveryRuleIsTriggeredAndDocumented(t *testing.T) {
	// A scene prepares a world, and returns the command line that must report the rule.
	type scene func(w *world) string
	edit := func(file, old, new, command string) scene {
		return func(w *world) string {
			w.Edit(file, old, new)
			return command
		}
	}
	claim := func(old, new string) scene { return edit(definitionFile, old, new, "verify") }
	except := func(old, new, exception string) scene {
		return claim(old+"}\n", new+"}\n    exceptions: ["+exception+"]\n")
	}
	write := func(file, content, command string) scene {
		return func(w *world) string {
			w.Write(kit.Files{file: content})
			return command
		}
	}
	run := func(command string) scene { return func(*world) string { return command } }
	upstream := func(spec, command string) scene {
		return func(w *world) string {
			w.upstream.Commit(kit.Files{"openapi.yaml": spec})
			return command
		}
	}
	then := func(command string, next scene) scene {
		return func(w *world) string {
			w.Run(0, strings.Fields(command)...)
			return next(w)
		}
	}
	bumped := func(spec string) scene {
		return func(w *world) string {
			w.upstream.Commit(kit.Files{"openapi.yaml": spec})
			return then("pin parrot --ref main", run("verify"))(w)
		}
	}
	probe := func(terms string) scene {
		return write("research/contracts/c.yaml", "binary: evidence\n"+terms, "contract check")
	}
	client := func(then string) scene {
		return func(w *world) string {
			kit.Program(w.T, "curl")
			const turn = `curl -s -d '{"bird":"b","prompt":"p"}' -o reply $EVIDENCE_URL/v1/say; `
			kit.Check(w.T, os.WriteFile(filepath.Join(w.Dir, "client"), []byte(turn+then), 0o700))
			return "mock parrot --jobs 1 --exec ./client"
		}
	}
	broken := func(spec string) scene {
		return func(w *world) string {
			w.upstream.Commit(kit.Files{"openapi.yaml": spec})
			w.Run(0, "pin", "bad", w.url, "openapi.yaml")
			return "show bad"
		}
	}
	code := func(side, fields string) scene {
		return func(w *world) string {
			w.Write(kit.Files{"t.go": "package p; type T struct { " + fields + " }"})
			return claim("stream: sse", "stream: sse\n    code: {"+side+": t.go#T}")(w)
		}
	}
	const capture = "research/captures/parrot/say/a"
	accepted := func(next scene) scene {
		return func(w *world) string {
			w.Write(kit.Files{capture: sse(word)})
			return then("baseline", next)(w)
		}
	}
	branch := func(next scene) scene {
		return func(w *world) string {
			w.commitProject()
			next(w)
			return "diff --base HEAD --format text"
		}
	}
	first := func(before, next scene) scene {
		return func(w *world) string {
			before(w)
			return next(w)
		}
	}
	scenes := map[finding.Rule]scene{
		finding.CapabilityChanged: branch(claim(", input: prompt", "")),
		finding.BindingChanged:    branch(claim("quiet", "loud")),
		finding.GradeChanged:      branch(claim("text: text", "text: txt")),
		finding.ExceptionChanged:  branch(claim("surfaces:", "extensions: [x_own]\nsurfaces:")),
		finding.DefinitionChanged: branch(claim("surfaces:", "allow_unproven: true\nsurfaces:")),
		finding.CodeChanged:       first(code("events", ""), branch(claim("t.go#T", "t.go#U"))),
		finding.CaptureChanged:    first(write(capture, sse(word, done), ""), branch(write(capture, sse(done), ""))),
		finding.BaselineChanged:   branch(accepted(run(""))),

		finding.InputInvalid: run("verify nobody"),
		finding.WriteFailed:  run("audit -o no/such/folder.html"),
		finding.FileIgnored:  write("research/adapters/new.yalm", "", "verify"),
		finding.CheckPartial: func(w *world) string {
			w.Write(kit.Files{capture: sse(word, done)})
			return bumped(editedSpec(t, "text: {type: string", "text: {pattern: '^(?!x)', type: string"))(w)
		},
		finding.CheckIncomplete: func(w *world) string {
			w.Cold()
			return "verify --offline"
		},

		finding.DigestMismatch: edit(ledgerFile, `"size": `, `"size": 1`, "verify"),
		finding.ProofInvalid:   then("vendor", write("research/sources/parrot/.evidence-proof", "x", "verify")),
		finding.PathAbsent:     run("pin parrot absent"),
		finding.PathRefused: func(w *world) string {
			kit.Check(t, os.Symlink("docs", filepath.Join(w.upstream.Dir, "link")))
			w.upstream.Commit(nil)
			return "pin parrot link --ref main"
		},
		finding.CommitAbsent:      run("pin parrot --ref v9"),
		finding.CommitUnreachable: func(w *world) string { return "pin parrot --ref " + w.pullRequest() },
		finding.SignatureInvalid:  write("key.pub", someSSHKey, "pin parrot --signer key.pub"),
		finding.RefMoved:          edit(ledgerFile, `"v1"`, `"v2"`, "verify --upstream"),
		finding.OriginUnchecked:   run("verify"),
		finding.UpstreamMoved: func(w *world) string {
			old := kit.NewHost(w.T, http.RedirectHandler(w.url+"/info/refs?service=git-upload-pack", http.StatusMovedPermanently))
			return edit(ledgerFile, w.host.URL, old.URL, "verify --upstream")(w)
		},
		finding.VendorMissing: write("research/sources/.gitattributes", "", "verify"),
		finding.VendorOrphan:  then("vendor", write("research/sources/extra", "", "verify")),
		finding.LimitExceeded: broken(strings.Repeat("[", 600) + strings.Repeat("]", 600)),

		finding.MapDrift: edit(mapFile, "word", "token", "verify"),
		finding.MapMissing: func(w *world) string {
			w.Remove(mapFile)
			return "verify"
		},
		finding.MapOrphan: write("generated/old.map.json", "{}", "verify"),

		finding.SourceUnreadable:   broken("a: [\n"),
		finding.SourceUnpinned:     claim("route: POST /v1/say", "route: POST /v1/say\n    event_schema: other.json#/A"),
		finding.RootAbsent:         claim("route: POST /v1/say", "route: POST /v1/say\n    event_schema: Nothing"),
		finding.RootDiffers:        claim("route: POST /v1/say", "route: POST /v1/say\n    event_schema: SayRequest"),
		finding.RouteAbsent:        claim("/v1/say", "/say"),
		finding.EventAbsent:        claim("type: word", "type: thought"),
		finding.FieldAbsent:        claim("text: text", "text: content"),
		finding.TypeMismatch:       claim("input: prompt", "generation.temperature: prompt"),
		finding.ValueAbsent:        claim("quiet", "silent"),
		finding.RequiredUnsent:     claim(", input: prompt", ""),
		finding.FieldDeprecated:    bumped(editedSpec(t, "bird: {", "bird: {deprecated: true, ")),
		finding.ExtensionCollision: claim("surfaces:", "extensions: [bird]\nsurfaces:"),
		finding.BindingUnreachable: func(w *world) string {
			w.Edit(definitionFile, "surfaces:", "extensions: [x_word]\nsurfaces:")
			return claim("type: word", "type: x_word")(w)
		},
		finding.WitnessAbsent:  except("reason", "cause", "{wire: cause, why: w, witness: {file: openapi.yaml, quote: cause}}"),
		finding.ExceptionStale: except("reason", "reason", "{wire: reason, why: w}"),
		finding.ClaimUnproven:  except("reason", "cause", "{wire: cause, why: w}"),

		finding.CodeTooStrict: code("events", "Text int"),
		finding.CodeLossy:     code("request", "Bird string `json:\"bird,omitempty\"`"),

		finding.ChangeBreaking: run("diff parrot --ref v2"),
		finding.ChangeNotable:  upstream(editedSpec(t, "loud]", "loud, shrill]"), "diff parrot --ref main"),

		finding.FrameInvalid: write(capture, sse(`{"type":"done"}`), "verify"),
		finding.FrameUnknown: write(capture, sse(`{"type":"ping"}`, done), "verify"),
		finding.StreamOrder: func(w *world) string {
			const span = "{open: {when: {type: squawk}}, inside: {when: {type: word}}}"
			w.Edit(definitionFile, "stream: sse", "stream: sse\n    spans: {song: "+span+"}")
			w.Edit(definitionFile, "surfaces:", "allow_unproven: true\nsurfaces:")
			return then("generate", write(capture, sse(word, done), "verify"))(w)
		},
		finding.StreamTruncated:   write(capture, sse(word), "verify"),
		finding.BindingUnobserved: run("verify"),
		finding.RequestInvalid:    write("r.json", `{"bird": 5}`, "conform parrot --request r.json"),
		finding.FieldUnobserved: func(w *world) string {
			w.Edit(definitionFile, "        when: {type: done}\n", "        when: {type: [done, squawk]}\n")
			w.Edit(definitionFile, "fields: {finish_reason: reason}", "fields: {finish_reason: mood}\n    exceptions: [{wire: mood, why: w}]")
			w.Edit(definitionFile, "surfaces:", "allow_unproven: true\nsurfaces:")
			return then("generate", write(capture, sse(word, done), "verify"))(w)
		},
		finding.TextUnread: func(w *world) string {
			w.Edit(definitionFile, "        when: {type: word}\n", "")
			return then("generate", write(capture, sse(`{"type":"word","text":"","aside":"Who is there?"}`, done), "verify"))(w)
		},
		finding.CaptureSecret: write(capture, sse(`{"type":"word","text":"hi","api_key":"`+token+`"}`, done), "verify"),
		finding.CaptureMixed:  write(capture, cassette(sayAt("a.example"), sayAt("b.example")), "verify"),
		finding.CaptureSkipped: func(w *world) string {
			w.Edit(definitionFile, "    stream: sse\n", "    stream: sse\n    captures: [tapes/**]\n")
			return write("tapes/a.yaml", cassette(sayAt("a.example"), tape{method: "GET", url: "https://a.example/"}), "verify")(w)
		},
		finding.CaptureOrphan:      write("research/captures/a", "", "verify"),
		finding.TranslationRefused: write("r.json", `{"tools": []}`, "translate parrot --request --encode r.json"),
		finding.CaseFailed:         run("conform parrot --exec exit"),
		finding.ClientFails:        client("! grep -q squawk reply"),
		finding.FailureIgnored:     client("true"),
		finding.MockUnanswered:     client("curl -s $EVIDENCE_URL/v1/sing"),

		finding.BaselineStale:    accepted(write(capture, sse(word, done), "verify")),
		finding.BaselineAccepted: accepted(run("verify")),

		finding.FlagAbsent:       probe("required_flags: [--nonsense]"),
		finding.SubcommandAbsent: probe("required_subcommands: [nonsense]"),
		finding.ModelAbsent:      probe("expected_models: {command: [evidence, --version], required_present: [nonsense]}"),
		finding.RequirementsNote: probe("colour: green"),
	}
	manual := kit.Read(t, kit.Repository("docs", "rules.md"))
	for _, rule := range finding.Rules() {
		t.Run(string(rule.ID), func(t *testing.T) {
			if !strings.Contains(manual, "**`"+string(rule.ID)+"`**") || scenes[rule.ID] == nil {
				t.Fatal("it has no paragraph in docs/rules.md, or no scene here")
			}
			w := pinned(t)
			out, _ := w.Command(strings.Fields(scenes[rule.ID](w))...).CombinedOutput()
			kit.Contains(t, string(out), fmt.Sprintf("%s[%s]: ", rule.Severity, rule.ID))
		})
	}
}
