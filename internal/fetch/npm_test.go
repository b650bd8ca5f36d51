package fetch_test

import (
	"os"
	"path/filepath"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

const packageName = "@acme/parrot"

// newRegistry starts the user's registry, with version 1.0.0 of the package.
func newRegistry(t *testing.T) *kit.Registry {
	isolate(t)
	registry := kit.NewRegistry(t)
	t.Setenv("NPM_CONFIG_REGISTRY", registry.URL)
	registry.Publish(packageName, "1.0.0", firstFiles)
	return registry
}

func openPackage(t *testing.T) fetch.Upstream {
	return open(t, &ledger.Pin{Name: "parrot", At: pinLine, NPM: packageName})
}

// packagePin pins the files of version 1.0.0.
func packagePin(t *testing.T) *ledger.Pin {
	t.Helper()
	pin, err := openPackage(t).Resolve(t.Context(), "1.0.0")
	kit.Check(t, err)
	pin.Files = describe(firstFiles)
	return pin
}

func TestResolveAPackage(t *testing.T) {
	registry := newRegistry(t)
	registry.Publish(packageName, "2.0.0", firstFiles)

	for _, test := range []struct{ name, ref, wantRef, wantVersion string }{
		{"no ref is the latest", "", "latest", "2.0.0"},
		{"a version with a v", "v1.0.0", "", "1.0.0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			pin, err := openPackage(t).Resolve(t.Context(), test.ref)
			kit.Check(t, err)
			kit.Equal(t, pin.Ref, test.wantRef)
			kit.Equal(t, pin.Version, test.wantVersion)
			kit.Contains(t, pin.Integrity, "sha512-")
		})
	}
}

func TestResolveAPackageRefuses(t *testing.T) {
	newRegistry(t)
	for _, test := range []struct {
		name, pkg, ref string
		rule           finding.Rule
		message        string
	}{
		{"a range", packageName, "^1.0.0", finding.InputInvalid, "neither an exact version nor a dist-tag"},
		{"a path", packageName, "file:../x", finding.InputInvalid, "neither an exact version nor a dist-tag"},
		{"an unknown version", packageName, "9.9.9", finding.CommitAbsent, "has no version 9.9.9"},
		{"an unknown package", "@acme/other", "", finding.CheckIncomplete, "the registry has no such package"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := open(t, &ledger.Pin{Name: "parrot", NPM: test.pkg}).Resolve(t.Context(), test.ref)
			kit.Contains(t, onlyFinding(t, err, test.rule).Message, test.message)
		})
	}
}

func TestAPackagesReleases(t *testing.T) {
	registry := newRegistry(t)
	first := fetch.Release{Name: "1.0.0", Revision: "1.0.0"}
	latest := fetch.Release{Name: "latest", Revision: "1.0.0", Branch: true}

	releases, err := openPackage(t).Releases(t.Context())
	kit.Check(t, err)
	kit.Equal(t, releases, []fetch.Release{first, latest})

	registry.Publish(packageName, "2.0.0-rc.1", firstFiles)
	releases, err = openPackage(t).Releases(t.Context())
	kit.Check(t, err)
	kit.Equal(t, releases, []fetch.Release{first, {Name: "2.0.0-rc.1", Revision: "2.0.0-rc.1"}, latest})
}

func TestAPackagesFilesAreCached(t *testing.T) {
	registry := newRegistry(t)
	cache := emptyCache(t)
	pin := packagePin(t)
	upstream := open(t, pin)
	kit.Equal(t, mustLoad(t, upstream, pin), firstFiles)

	registry.Requests.Store(0)
	kit.Equal(t, mustLoad(t, openOffline(t, pin), pin), firstFiles)

	damage(t, cache)
	failToLoad(t, openOffline(t, pin), pin, finding.CheckIncomplete)
	kit.Equal(t, mustLoad(t, upstream, pin), firstFiles) // it still has the tarball
	kit.Equal(t, registry.Requests.Load(), 0)
}

func TestConfirmAPackage(t *testing.T) {
	registry := newRegistry(t)
	pin := packagePin(t)
	upstream := open(t, pin)
	kit.Equal(t, upstream.Confirm(t.Context(), pin), nil)

	t.Run("the ledger has other bytes", func(t *testing.T) {
		edited := *pin
		edited.Files = describe(kit.Files{"api.yaml": "edited"})
		mismatch := onlyFinding(t, upstream.Confirm(t.Context(), &edited).Err(), finding.DigestMismatch)
		kit.Contains(t, mismatch.Message, "api.yaml: the ledger has sha256")
	})
	t.Run("the version was replaced, and the cache is warm", func(t *testing.T) {
		registry.Publish(packageName, "1.0.0", kit.Files{"api.yaml": "replaced"})
		mismatch := onlyFinding(t, open(t, pin).Confirm(t.Context(), pin).Err(), finding.DigestMismatch)
		kit.Contains(t, mismatch.Message, "the ledger has integrity "+pin.Integrity)
	})
}

func TestNPMLeavesNoFolderBehind(t *testing.T) {
	newRegistry(t)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	folders := func() []string {
		found, err := filepath.Glob(filepath.Join(temp, "evidence-npm-*"))
		kit.Check(t, err)
		return found
	}

	t.Setenv("PATH", os.DevNull)
	upstream := openPackage(t)
	_, err := upstream.Resolve(t.Context(), "")
	kit.Contains(t, onlyFinding(t, err, finding.CheckIncomplete).Message, "npm is not installed")
	kit.Equal(t, len(folders()), 1)

	upstream.Close()
	kit.Equal(t, folders(), nil)
}
