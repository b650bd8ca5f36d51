package main

// guard is a condition that is true when something must be refused, with the tests that should miss it.
type guard struct {
	name      string
	file      string
	condition string // as it is written, once, in the file; a following " {" or ":" may be quoted with it
	tests     string // the folder of the tests
	run       string // their -run pattern
}

const endToEnd = "cmd/evidence"

var guards = []guard{
	// Provenance.
	{
		name:      "a file has the ledger's digest",
		file:      "internal/fetch/fetch.go",
		condition: "sum != file.SHA256",
		tests:     endToEnd,
		run:       "VerifyCatchesEachEdit/edited_digest",
	},
	{
		name:      "a file has the ledger's size",
		file:      "internal/fetch/fetch.go",
		condition: "*file.Size != len(data)",
		tests:     endToEnd,
		run:       "VerifyCatchesEachEdit/edited_size",
	},
	{
		name:      "bytes are the blob that the tree names",
		file:      "internal/digest/proof.go",
		condition: "id != e.ID",
		tests:     "internal/digest",
		run:       "AnyFlippedBit",
	},
	{
		name:      "a proof ends at a plain file",
		file:      "internal/digest/proof.go",
		condition: "!e.IsFile()",
		tests:     "internal/digest",
		run:       "ALinkIsNotAFile",
	},
	{
		name:      "a proof has one spelling",
		file:      "internal/digest/proof.go",
		condition: "!bytes.Equal(p.Encode(), data)",
		tests:     "internal/digest",
		run:       "AProofHasOneSpelling",
	},
	{
		name:      "a tree holds a name once",
		file:      "internal/digest/digest.go",
		condition: "seen[string(name)] {",
		tests:     "internal/digest",
		run:       "NameTwice",
	},
	{
		name:      "a fetched object hashes to its id",
		file:      "internal/fetch/commit.go",
		condition: "got != ids[i]",
		tests:     endToEnd,
		run:       "AMirrorThatServesOtherBytes",
	},
	{
		name:      "a cached object hashes to its id",
		file:      "internal/fetch/cache.go",
		condition: "digest.Hash(kind, data) != id",
		tests:     endToEnd,
		run:       "ADamagedCacheEntry",
	},
	{
		name:      "a cached npm file is whole",
		file:      "internal/fetch/cache.go",
		condition: "digest.SHA256(data[prefix:]) != string(data[:prefix])",
		tests:     endToEnd,
		run:       "AnNPMPin",
	},
	{
		name:      "a vendored file has a proof",
		file:      "internal/fetch/vendored.go",
		condition: "unproven != nil && digest.SHA256(data) == file.SHA256",
		tests:     endToEnd,
		run:       "VendoredBytesAreNotTrusted",
	},
	{
		name:      "a tarball has the ledger's integrity",
		file:      "internal/fetch/tarball.go",
		condition: "got != pin.Integrity",
		tests:     endToEnd,
		run:       "AnNPMPin",
	},
	{
		name:      "a branch or tag reaches the commit",
		file:      "internal/fetch/origin.go",
		condition: "!reached:",
		tests:     endToEnd,
		run:       "ACommitThatOnlyAForkHolds",
	},
	{
		name:      "a tag has not moved",
		file:      "internal/fetch/origin.go",
		condition: "refIsOwn && ref.IsTag()",
		tests:     endToEnd,
		run:       "ATagMayNotMove",
	},
	{
		name:      "an LFS pointer is refused",
		file:      "internal/fetch/commit.go",
		condition: "isPointer {",
		tests:     endToEnd,
		run:       "PinRefusesWhatIsNotAPlainFile",
	},
	{
		name:      "a link or a submodule is refused",
		file:      "internal/fetch/choose.go",
		condition: "!chosen[name].IsFile()",
		tests:     endToEnd,
		run:       "PinRefusesWhatIsNotAPlainFile",
	},
	{
		name:      "a committed map is the generated one",
		file:      "internal/project/maps.go",
		condition: "!bytes.Equal(committed, generated):",
		tests:     endToEnd,
		run:       "VerifyCatchesEachEdit/edited_map",
	},
	{
		name:      "a witness is of the adapter's own upstream",
		file:      "internal/mapgen/exceptions.go",
		condition: "!j.Definition.Owns(root.Pin)",
		tests:     "internal/mapgen",
		run:       "Claims",
	},

	// Boundaries.
	{
		name:      "offline opens no connection",
		file:      "internal/fetch/repository.go",
		condition: "r.Offline {",
		tests:     endToEnd,
		run:       "VendoredPinsVerifyOffline",
	},
	{
		name:      "a pinned path stays inside",
		file:      "internal/ledger/names.go",
		condition: `!fs.ValidPath(name)`,
		tests:     endToEnd,
		run:       "LedgerRunsNothing",
	},
	{
		name:      "a pinned path avoids .git",
		file:      "internal/ledger/names.go",
		condition: "gitFolder.MatchString(name)",
		tests:     endToEnd,
		run:       "LedgerRunsNothing",
	},
	{
		name:      "a pin's name is a plain name",
		file:      "internal/ledger/parse.go",
		condition: "!ValidName(e.Key)",
		tests:     endToEnd,
		run:       "LedgerRunsNothing",
	},
	{
		name:      "a ledger holds no credential",
		file:      "internal/ledger/parse.go",
		condition: "a.Login != nil",
		tests:     endToEnd,
		run:       "LedgerRunsNothing",
	},
	{
		name:      "a host's name is no option",
		file:      "internal/fetch/address/address.go",
		condition: "!hostName.MatchString(a.Host)",
		tests:     "internal/fetch/address",
		run:       "Parse",
	},
	{
		name:      "a path holds nothing for a shell",
		file:      "internal/fetch/address/address.go",
		condition: "!pathText.MatchString(a.Path)",
		tests:     "internal/fetch/address",
		run:       "Parse",
	},
	{
		name:      "no write goes through a symlink",
		file:      "internal/project/workspace/write.go",
		condition: "info.Mode()&fs.ModeSymlink != 0",
		tests:     endToEnd,
		run:       "ThroughASymlink",
	},
	{
		name:      "a redirect drops the login",
		file:      "internal/fetch/web/web.go",
		condition: "next.URL.Scheme != first.Scheme || next.URL.Host != first.Host",
		tests:     endToEnd,
		run:       "ARenamedRepository",
	},
	{
		name:      "a new host starts with no login",
		file:      "internal/fetch/remote/http.go",
		condition: "final.Scheme != t.address.Scheme || host != t.address.Host",
		tests:     endToEnd,
		run:       "ARenamedRepository",
	},
	{
		name:      "a helper for every host is not used",
		file:      "internal/fetch/remote/login.go",
		condition: "forAnyone == password",
		tests:     endToEnd,
		run:       "LedgerGetsNoToken",
	},
	{
		name:      "insteadOf keeps a login to its host",
		file:      "internal/fetch/remote/gitconfig.go",
		condition: "!strings.EqualFold(own.Host, rewritten.Host)",
		tests:     endToEnd,
		run:       "LedgerGetsNoToken",
	},
	{
		name:      "a subprocess gets an allow-list",
		file:      "internal/subprocess/subprocess.go",
		condition: "!slices.ContainsFunc(allowed, matches)",
		tests:     endToEnd,
		run:       "TheProbeHasNothing",
	},
	{
		name:      "a secret is masked",
		file:      "internal/fetch/secret/secret.go",
		condition: "len(value) >= shortest",
		tests:     endToEnd,
		run:       "TheProbeHasNothing",
	},
	{
		name:      "control characters are spelt out",
		file:      "internal/report/escape.go",
		condition: "unicode.IsControl(r)",
		tests:     endToEnd,
		run:       "UpstreamTextStaysText",
	},
	{
		name:      "no map binds a credential",
		file:      "eventmap/load.go",
		condition: "p.Credential()",
		tests:     "eventmap",
		run:       "HeadersAndCredentials",
	},
	{
		name:      "a stranger's issue is not ours",
		file:      "internal/report/tracker/tracker.go",
		condition: `issue.GetUser().GetType() != "Bot"`,
		tests:     endToEnd,
		run:       "TheTrackingIssue",
	},
	{
		name:      "an incomplete run leaves the issue alone",
		file:      "internal/report/tracker/tracker.go",
		condition: "exit != finding.ExitFails && exit != finding.ExitHolds",
		tests:     endToEnd,
		run:       "TheTrackingIssue",
	},

	// The judge.
	{
		name:      "a value of another type departs",
		file:      "internal/shape/validate.go",
		condition: "!s.admits().possible.has(typeOf(value))",
		tests:     "internal/shape",
		run:       "KindsOfDeparture",
	},
	{
		name:      "a oneOf allows one branch",
		file:      "internal/shape/validate_union.go",
		condition: "fits > 1",
		tests:     "internal/conform",
		run:       "SeverityByRole",
	},
	{
		name:      "an unknown member does not excuse a known one",
		file:      "internal/shape/validate_union.go",
		condition: "len(selected) == 1",
		tests:     "internal/shape",
		run:       "AnUnknownMember",
	},
	{
		name:      "a pattern that cannot be evaluated is no pass",
		file:      "internal/shape/limits.go",
		condition: `l.Pattern != "" && compilePattern(l.Pattern) == nil`,
		tests:     "internal/shape",
		run:       "EachKeyword",
	},
	{
		name:      "a constant is held to the whole shape",
		file:      "internal/shape/constant.go",
		condition: "best != Refused && len(s.Refusals(v)) > 0",
		tests:     "internal/mapgen",
		run:       "HeldToEveryKeyword",
	},
	{
		name:      "a counterexample is confirmed",
		file:      "internal/shape/fits_example.go",
		condition: "!ok || p.Validate(g.b, example).Verdict() != No",
		tests:     "internal/shape",
		run:       "FitsIsNeverWrong",
	},
}
