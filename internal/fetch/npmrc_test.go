package fetch_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// EVIDENCE_TEST_NPMS lists folders that each hold another version of npm, and a node that runs it.
func TestEachVersionOfNPM(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("EVIDENCE_TEST_NPMS"))
	if len(folders) == 0 {
		kit.Skip(t, "it needs other versions of npm: set EVIDENCE_TEST_NPMS as .ci/run does")
	}
	for _, folder := range folders {
		t.Run(folder, func(t *testing.T) {
			t.Setenv("PATH", folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
			kit.Equal(t, filepath.Dir(kit.Program(t, "npm")), folder)
			TestResolveAPackage(t)
			TestResolveAPackageRefuses(t)
			TestAPackagesReleases(t)
			TestConfirmAPackage(t)
			TestAPackageWithNoLatest(t)
			TestAProjectsOwnRegistryIsUsedOnlyIfAllowed(t)
		})
	}
}

func TestAPackageWithNoLatest(t *testing.T) {
	newRegistry(t).Publish("early", "1.0.0-rc.1", firstFiles)
	releases, err := open(t, &ledger.Pin{Name: "early", NPM: "early", Version: "1.0.0-rc.1"}).Releases(t.Context())
	kit.Check(t, err)
	kit.Equal(t, releases, []fetch.Release{{Name: "1.0.0-rc.1", Revision: "1.0.0-rc.1"}})
}

func privateRegistry(t *testing.T) (registry *kit.Registry, withoutScheme string) {
	registry = kit.NewRegistry(t)
	registry.Publish(packageName, "7.0.0", firstFiles)
	require(registry.Host, func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+hostsSecret })
	return registry, strings.TrimPrefix(registry.URL, "http:") + "/"
}

func TestAProjectsOwnRegistryIsUsedOnlyIfAllowed(t *testing.T) {
	for _, key := range []string{"@acme:registry", "registry"} {
		public := newRegistry(t)
		private, place := privateRegistry(t)
		top := t.TempDir()
		kit.Write(t, top, kit.Files{
			".git/HEAD":  "",
			"sub/README": "",
			".npmrc":     "; ours\n" + key + " = " + private.URL + "/\n" + place + ":_authToken=${NPM_TOKEN}\n",
		})
		t.Setenv("NPM_TOKEN", hostsSecret)
		resolve := func() (*ledger.Pin, error) {
			pin := &ledger.Pin{Name: "parrot", NPM: packageName}
			return openWith(t, fetch.New(filepath.Join(top, "sub")), pin, fetch.FromUser).Resolve(t.Context(), "")
		}

		var doubt kit.Reported
		if pin, err := resolve(); key == "registry" {
			kit.Check(t, err)
			upstream := openWith(t, fetch.New(filepath.Join(top, "sub")), pin, fetch.FromLedger)
			pin.Files = describe(firstFiles)
			doubt = onlyFinding(t, upstream.Confirm(t.Context(), pin).Err(), finding.OriginUnchecked)
			kit.Equal(t, doubt.Severity, finding.Warning)
			public.Requests.Store(0)
		} else {
			doubt = onlyFinding(t, err, finding.CheckIncomplete)
		}
		kit.Equal(t, doubt.At, finding.Place{File: "../.npmrc", Line: 2})
		kit.Contains(t, doubt.Hint, fetch.AllowedRegistries)
		kit.Equal(t, private.Requests.Load()+public.Requests.Load(), 0)

		t.Setenv(fetch.AllowedRegistries, "https://npm.example.com,"+private.URL)
		pin, err := resolve()
		kit.Check(t, err)
		kit.Equal(t, pin.Version, "7.0.0")
		kit.Equal(t, public.Requests.Load(), 0)
	}
}

func TestTheUsersOwnNPMRCMayNameAnyVariable(t *testing.T) {
	newRegistry(t)
	private, place := privateRegistry(t)
	scope := "@acme:registry=" + private.URL + "\n"
	kit.Write(t, os.Getenv("HOME"), kit.Files{".npmrc": scope + place + ":_authToken=${ACME_PASS}\n"})
	t.Setenv("ACME_PASS", hostsSecret)

	root := t.TempDir()
	kit.Write(t, root, kit.Files{".npmrc": scope})
	upstream := openWith(t, fetch.New(root), &ledger.Pin{Name: "parrot", NPM: packageName}, fetch.FromLedger)
	pin, err := upstream.Resolve(t.Context(), "")
	kit.Check(t, err)
	kit.Equal(t, pin.Version, "7.0.0")
}

func TestAProjectCannotBringAnotherRegistryAlong(t *testing.T) {
	public := newRegistry(t)
	allowed, allowedPlace := privateRegistry(t)
	other, otherPlace := privateRegistry(t)
	t.Setenv("NPM_TOKEN", hostsSecret)
	t.Setenv(fetch.AllowedRegistries, allowed.URL)

	for name, text := range map[string]string{
		".npmrc": "registry=" + allowed.URL + "\n" + allowedPlace + ":_authToken=x\r@acme:registry=" + other.URL +
			"\r" + otherPlace + ":_authToken=${NPM_TOKEN}\n",
		".yarnrc.yml":   "npmScopes: {acme: {npmRegistryServer: '" + other.URL + "'}}",
		".npmrc/folder": "",
	} {
		top := t.TempDir()
		kit.Write(t, top, kit.Files{name: text, "sub/README": ""})
		pin := &ledger.Pin{Name: "parrot", NPM: packageName}
		_, err := openWith(t, fetch.New(filepath.Join(top, "sub")), pin, fetch.FromUser).Resolve(t.Context(), "")
		onlyFinding(t, err, finding.CheckIncomplete)
		kit.Equal(t, other.Requests.Load()+public.Requests.Load(), 0)
	}
}
