package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const vendoredSpec = "research/sources/parrot/openapi.yaml"

func TestVendoredPinsVerifyOfflineFromAColdCache(t *testing.T) {
	w := pinned(t)
	w.Cold()
	w.host.Requests.Store(0)
	w.Fails(finding.CheckIncomplete, "verify", "--offline")
	kit.Equal(t, w.host.Requests.Load(), 0)
	w.Run(0, "vendor")
	kit.Equal(t, w.Read(vendoredSpec), example(t, "v1/openapi.yaml"))
	w.Unchanged(func() { w.Run(0, "vendor") })
	w.Cold()
	w.host.Close()
	kit.Contains(t, w.Run(0, "verify", "--offline"), "origin unchecked")
}

func TestVendoredBytesAreNotTrusted(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	spec := w.Read(vendoredSpec)
	forged := strings.Replace(spec, "Parrot", "Pirate", 1)
	w.Write(kit.Files{vendoredSpec: forged})
	kit.Contains(t, w.Fails(finding.DigestMismatch, "verify", "--offline").Message, "the vendored copy has "+sha256Of(forged))
	w.Write(kit.Files{vendoredSpec: strings.ReplaceAll(spec, "\n", "\r\n")})
	kit.Contains(t, w.Fails(finding.DigestMismatch, "verify", "--offline").Message, "only in its line ends")
	w.Run(0, "vendor")
	w.Run(0, "verify", "--offline")

	// A forger who changes the digests too is caught by the proof.
	w.Write(kit.Files{vendoredSpec: forged})
	w.Edit(ledgerFile, sha256Of(spec), sha256Of(forged))
	w.Edit(mapFile, sha256Of(spec), sha256Of(forged))
	w.Fails(finding.ProofInvalid, "verify", "--offline")
	w.Fails(finding.ProofInvalid, "generate")
	w.Fails(finding.DigestMismatch, "vendor")
	w.Run(0, "pin", "parrot", "--ref", "v1")
	w.Run(0, "verify", "--offline")

	w.Remove("research/sources/parrot/.evidence-proof")
	w.Fails(finding.VendorMissing, "verify")
}

func TestACheckoutWithAutoCRLFStillVerifies(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	own := kit.NewRepo(t, w.Dir)
	own.Commit(nil)
	checkout := kit.NewProject(t)
	own.Git("clone", "-q", "-c", "core.autocrlf=true", ".", checkout.Dir)
	kit.Contains(t, checkout.Read(mapFile), "\r\n")
	checkout.Run(0, "verify", "--offline")
	kit.Lacks(t, checkout.Run(0, "generate"), "wrote")
}

func TestADamagedCacheEntryIsFetchedAgain(t *testing.T) {
	w := pinned(t)
	random := rand.New(rand.NewPCG(1, 2))
	entries := kit.Tree(t, w.Cache)
	kit.Equal(t, len(entries), 3) // the commit, one tree and the blob
	for name, content := range entries {
		damaged := []byte(content)
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		kit.Write(t, w.Cache, kit.Files{name: string(damaged)})
		w.Fails(finding.CheckIncomplete, "verify", "--offline")
		w.Run(0, "verify")
		kit.Equal(t, kit.Tree(t, w.Cache), entries)
	}
}
