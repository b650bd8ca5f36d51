package main

// guard is a condition that is true when something must be refused, and the tests that should miss it.
type guard struct{ name, file, condition, tests, run string }

const cli = "cmd/evidence"

var guards = []guard{
	// Provenance.
	{"a file has the ledger's digest", "internal/fetch/fetch.go", "sum != file.SHA256", cli, "VerifyCatchesEachEdit/edited_digest"},
	{"a file has the ledger's size", "internal/fetch/fetch.go", "*file.Size != len(data)", cli, "VerifyCatchesEachEdit/edited_size"},
	{"bytes are the blob that the tree names", "internal/digest/proof.go", "id != e.ID", "internal/digest", "AnyFlippedBit"},
	{"a proof ends at a plain file", "internal/digest/proof.go", "!e.IsFile()", "internal/digest", "ALinkIsNotAFile"},
	{"a proof has one spelling", "internal/digest/proof.go", "!bytes.Equal(p.Encode(), data)", "internal/digest", "AProofHasOneSpelling"},
	{"a tree holds a name once", "internal/digest/digest.go", "seen[string(name)] {", "internal/digest", "NameTwice"},
	{"a fetched object hashes to its id", "internal/fetch/repository.go", "got != missing[i]", cli, "AMirrorThatServesOtherBytes"},
	{"a cached object hashes to its id", "internal/fetch/cache.go", "digest.Hash(kind, data) != id", cli, "ADamagedCacheEntry"},
	{"a cached npm file is whole", "internal/fetch/cache.go", "digest.SHA256(data[prefix:]) != string(data[:prefix])", cli, "AnNPMPin"},
	{"a vendored file has a proof", "internal/fetch/vendored.go", "unproven != nil && digest.SHA256(data[i]) == file.SHA256", cli, "VendoredBytesAreNotTrusted"},
	{"a tarball has the ledger's integrity", "internal/fetch/tarball.go", "got != pin.Integrity", cli, "AnNPMPin"},
	{"a branch or tag reaches the commit", "internal/fetch/origin.go", "!reached:", cli, "ACommitThatOnlyAForkHolds"},
	{"a tag has not moved", "internal/fetch/origin.go", "named && ref.IsTag() {", cli, "ATagMayNotMove"},
	{"an LFS pointer is refused", "internal/fetch/repository.go", `target != ""`, cli, "PinRefusesWhatIsNotAPlainFile"},
	{"a link or a submodule is refused", "internal/fetch/choose.go", "!chosen[name].IsFile()", cli, "PinRefusesWhatIsNotAPlainFile"},
	{"a committed map is the generated one", "internal/project/maps.go", "!bytes.Equal(committed, generated):", cli, "VerifyCatchesEachEdit/edited_map"},
	{"a witness is of the adapter's own upstream", "internal/mapgen/exceptions.go", "!j.Definition.Owns(root.Pin)", "internal/mapgen", "Claims"},

	// Boundaries.
	{"offline opens no connection", "internal/fetch/repository.go", "r.Offline {", cli, "VendoredPinsVerifyOffline"},
	{"a pinned path stays inside", "internal/ledger/names.go", `!fs.ValidPath(name)`, cli, "LedgerRunsNothing"},
	{"a pinned path avoids .git", "internal/ledger/names.go", "gitFolder.MatchString(name)", cli, "LedgerRunsNothing"},
	{"a pin's name is a plain name", "internal/ledger/parse.go", "!ValidName(e.Key)", cli, "LedgerRunsNothing"},
	{"a ledger holds no credential", "internal/ledger/parse.go", "a.Login != nil", cli, "LedgerRunsNothing"},
	{"a host's name is no option", "internal/fetch/address/address.go", "!hostName.MatchString(a.Host)", "internal/fetch/address", "Parse"},
	{"a path holds nothing for a shell", "internal/fetch/address/address.go", "!pathText.MatchString(a.Path)", "internal/fetch/address", "Parse"},
	{"no write goes through a symlink", "internal/project/workspace/write.go", "info.Mode()&fs.ModeSymlink != 0", cli, "ThroughASymlink"},
	{"a redirect drops the login", "internal/fetch/web/web.go", "next.URL.Scheme != first.Scheme || next.URL.Host != first.Host", cli, "ARenamedRepository"},
	{"a new host starts with no login", "internal/fetch/remote/http.go", "final.Scheme != t.address.Scheme || host != t.address.Host", cli, "ARenamedRepository"},
	{"a helper for every host is not used", "internal/fetch/remote/gitconfig.go", "forAnyone == password", cli, "LedgerGetsNoToken"},
	{"insteadOf keeps a login to its host", "internal/fetch/remote/gitconfig.go", "!strings.EqualFold(own.Host, rewritten.Host)", cli, "LedgerGetsNoToken"},
	{"a subprocess gets an allow-list", "internal/subprocess/subprocess.go", "!slices.ContainsFunc(allowed, matches)", cli, "TheProbeHasNothing"},
	{"a secret is masked", "internal/fetch/secret/secret.go", "len(value) >= shortest", cli, "TheProbeHasNothing"},
	{"control characters are spelt out", "internal/report/escape.go", "unicode.IsControl(r)", cli, "UpstreamTextStaysText"},
	{"no map binds a credential", "eventmap/load.go", "p.Credential()", "eventmap", "HeadersAndCredentials"},
	{"a stranger's issue is not ours", "internal/report/tracker/tracker.go", `issue.GetUser().GetType() != "Bot"`, cli, "TheTrackingIssue"},
	{"an incomplete run closes nothing", "internal/report/tracker/tracker.go", "exit != finding.ExitFails && exit != finding.ExitHolds", cli, "TheTrackingIssue"},
}
