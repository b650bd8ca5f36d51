package ledger_test

import (
	"testing"

	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// soundRecord has one adapter with an upstream and one without. The tests below count on its lines.
const soundRecord = `{
  "record": "S18_PROTOCOL_EVIDENCE_V1",
  "observed_at": "2026-01-02",
  "adapters": {
    "parrot": {
      "authority": "https://example.com/acme/parrot",
      "commit": "` + commit + `",
      "sources": [
        {"path": "api.yaml", "sha256": "` + digestA + `", "why": "the spec"},
        {"path": "faq.md", "sha256": "` + digestB + `"}
      ],
      "discovery": {"method": "get", "path": "/models"},
      "surfaces": {"chat": {"method": "POST", "path": "/chat", "stream": "sse"}}
    },
    "native": {"discovery": null, "sources": [], "owner": "us"}
  }
}
`

type object = map[string]any

func mustParseRecord(t *testing.T) *ledger.Record {
	t.Helper()
	record, err := ledger.ParseRecord(fileName, []byte(soundRecord))
	kit.Check(t, err)
	return record
}

func TestARecordGivesEachAdapterItsRoutes(t *testing.T) {
	discovery := ledger.RecordRoute{Name: "discovery", Method: "GET", Path: "/models", At: line(12)}
	chat := ledger.RecordRoute{Name: "chat", Method: "POST", Path: "/chat", Stream: "sse", At: line(13)}
	kit.Equal(t, mustParseRecord(t).Adapters, []ledger.RecordAdapter{
		{Name: "parrot", Discovery: &discovery, Surfaces: []ledger.RecordRoute{chat}},
		{Name: "native"},
	})
}

func TestAnAdapterWithAnUpstreamBecomesAPin(t *testing.T) {
	parrot := &ledger.Pin{
		Name:       "parrot",
		At:         line(5),
		Git:        "https://example.com/acme/parrot",
		Commit:     commit,
		ObservedAt: "2026-01-02",
		Files: []ledger.File{
			{Path: "api.yaml", SHA256: digestA, At: line(9)},
			{Path: "faq.md", SHA256: digestB, At: line(10)},
		},
		Notes: object{
			"sources":   object{"api.yaml": object{"why": "the spec"}},
			"discovery": object{"method": "get", "path": "/models"},
			"surfaces":  object{"chat": object{"method": "POST", "path": "/chat", "stream": "sse"}},
		},
	}
	kit.Equal(t, mustParseRecord(t).Ledger.Pins, map[string]*ledger.Pin{"parrot": parrot})
}

func TestWhatNoPinHoldsIsKeptInTheLedgersNotes(t *testing.T) {
	kit.Equal[any](t, mustParseRecord(t).Ledger.Notes, object{
		"record":      ledger.RecordFormat,
		"observed_at": "2026-01-02",
		"adapters":    object{"native": object{"discovery": nil, "sources": []any{}, "owner": "us"}},
	})
}

func TestARecordCanBeWrittenAsALedger(t *testing.T) {
	encoded := string(mustParseRecord(t).Ledger.Encode())
	kit.Equal(t, string(mustParse(t, encoded).Encode()), encoded)
}

func TestALedgerIsNotARecord(t *testing.T) {
	record, err := ledger.ParseRecord(fileName, []byte(soundLedger))
	kit.Check(t, err)
	kit.Equal(t, record, nil)
}

var recordRefusals = []refusal{
	{"another format", `_V1",`, `_V2", "adapters": 1,`, `2: record cannot be "S18_PROTOCOL_EVIDENCE_V2"`},
	{"no adapters", `"adapters"`, `"others"`, `1: the file has no "adapters"`},
	{"a bad name with no pin", `"native"`, `"../native"`, `15: "../native" cannot be the name of a pin`},
	{"no authority", `"authority"`, `"other"`, `5: parrot has no "authority"`},
	{"sources with no commit", `"commit"`, `"other"`, `5: parrot has no "commit"`},
	{"a credential", "https://", "https://me:hunter22@", "6: the address holds a credential"},
	{"a short commit", commit, commit[:7], "7: commit must be 40 hex digits"},
	{"a source with no digest", digestB, "", `10: a file of parrot has no "sha256"`},
	{"a source in .git", "faq.md", ".git/config", `10: ".git/config" cannot be pinned: it goes through .git`},
	{"a source twice", "faq.md", "api.yaml", "8: api.yaml is listed twice"},
	{"a discovery route with no path", `, "path": "/models"`, "", `12: discovery has no "path"`},
	{"a surface with no method", `"method": "POST", `, "", `13: chat has no "method"`},
}

func TestParseRecordRefuses(t *testing.T) {
	for _, test := range recordRefusals {
		t.Run(test.name, func(t *testing.T) {
			text := edit(t, soundRecord, test.old, test.edited)
			_, err := ledger.ParseRecord(fileName, []byte(text))
			kit.Equal(t, faults(t, err), []string{test.want})
		})
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(soundRecord)
	f.Fuzz(func(t *testing.T, text string) {
		if record, err := ledger.ParseRecord(fileName, []byte(text)); record != nil && err == nil {
			checkRewrite(t, record.Ledger)
		}
	})
}
