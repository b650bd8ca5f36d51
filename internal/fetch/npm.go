package fetch

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
)

// npmPackage is an upstream on an npm registry. It is reached through the user's
// own npm, so that their registry and login apply.
type npmPackage struct {
	*Fetcher
	pin      *ledger.Pin
	dir      string            // the temporary folder in which npm runs, once it has run
	tarballs map[string]string // the files that were downloaded into it, by version

	// These are set by [npmPackage.prepare].
	userSettings []npmSetting
	options      []string // for the registry that the project has chosen
	prepareErr   error
	warnings     finding.List // of a registry of the project's that was passed over
}

func newNPMPackage(fetcher *Fetcher, pin *ledger.Pin) *npmPackage {
	return &npmPackage{Fetcher: fetcher, pin: pin, tarballs: map[string]string{}}
}

// distTag matches a name such as "latest". npm could take other text for a range, a path or a URL.
var distTag = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

// Resolve takes an exact version, with or without a "v", or a dist-tag.
func (n *npmPackage) Resolve(ctx context.Context, ref string) (*ledger.Pin, error) {
	pin := &ledger.Pin{Name: n.pin.Name, At: n.pin.At, NPM: n.pin.NPM}
	spec := cmp.Or(ref, "latest")
	version := strings.TrimPrefix(spec, "v")
	switch {
	case ledger.ValidVersion(version):
		spec = version
	case distTag.MatchString(spec):
		pin.Ref = spec
	default:
		return nil, finding.New(finding.InputInvalid, "%q is neither an exact version nor a dist-tag", ref)
	}

	var view struct {
		Version string
		Dist    struct{ Integrity, Shasum string }
	}
	if err := n.single(ctx, &view, "view", n.pin.NPM+"@"+spec, "name", "version", "dist"); err != nil {
		return nil, n.explain(ctx, spec, err)
	}
	pin.Version = view.Version
	pin.Integrity = strongestIntegrity(view.Dist.Integrity, view.Dist.Shasum)
	if !ledger.ValidVersion(pin.Version) || !ledger.ValidIntegrity(pin.Integrity) {
		return nil, n.explain(ctx, spec, errors.New("the registry gave no version and integrity"))
	}
	return pin, nil
}

// strongestIntegrity picks one hash from those that a registry lists. An old
// package has none, and only a SHA-1 in hex. The caller checks the result.
func strongestIntegrity(hashes, shasum string) string {
	var strongest string
	for hash := range strings.FieldsSeq(hashes) {
		strongest = max(strongest, hash) // sha1, sha256, sha384 and sha512 sort by strength
	}
	if strongest != "" {
		return strongest
	}

	sum, err := hex.DecodeString(shasum)
	if err != nil {
		return ""
	}
	return "sha1-" + base64.StdEncoding.EncodeToString(sum)
}

func (n *npmPackage) Releases(ctx context.Context) ([]Release, error) {
	var view struct {
		Versions json.RawMessage
		Tags     map[string]string `json:"dist-tags"`
	}
	err := n.single(ctx, &view, "view", n.pin.NPM, "name", "versions", "dist-tags")
	if errors.Is(err, errNoVersion) && n.pin.Version != "" { // a package need not have a latest
		err = n.single(ctx, &view, "view", n.pin.NPM+"@"+n.pin.Version, "name", "versions", "dist-tags")
	}
	if err != nil {
		return nil, n.explain(ctx, "latest", err)
	}

	var releases []Release
	for _, version := range decodeVersions(view.Versions) {
		if _, err := semver.StrictNewVersion(version); err == nil {
			releases = append(releases, Release{Name: version, Revision: version})
		}
	}
	for tag, version := range view.Tags {
		releases = append(releases, Release{Name: tag, Revision: version, Branch: true})
	}
	return releases, nil
}

// decodeVersions reads a list of versions. npm prints a list of one as a plain string.
func decodeVersions(raw json.RawMessage) []string {
	var only string
	if err := json.Unmarshal(raw, &only); err == nil {
		return []string{only}
	}
	var versions []string
	_ = json.Unmarshal(raw, &versions) // whatever is not a string is no version
	return versions
}

func (n *npmPackage) Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	cached := map[string][]byte{}
	for _, path := range want.Files {
		if data, ok := n.cache.packageFile(at.Integrity, path); ok {
			cached[path] = data
		}
	}
	// The cache has files but no listings, so it cannot say what a spec matches.
	if len(cached) == len(want.Files) && want.Specs == nil {
		return &Content{Files: cached}, nil
	}

	content, err := n.download(ctx, at, want)
	return content, n.explain(ctx, at.Version, err)
}

// Confirm hashes the files of the registry's tarball again, since nothing
// that is kept ties them to the integrity.
func (n *npmPackage) Confirm(ctx context.Context, pin *ledger.Pin) finding.List {
	content, err := n.download(ctx, pin, Want{Files: pin.Paths()})
	if err != nil {
		return finding.Of(n.explain(ctx, pin.Version, err), finding.CheckIncomplete)
	}
	return append(compareAll(pin, content), n.warnings...)
}

// download reads files from the registry's tarball, which must have the pin's integrity, and caches them.
func (n *npmPackage) download(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	tarball, err := n.pack(ctx, at)
	if err != nil {
		return nil, err
	}
	content, err := readTarball(tarball, at, want)
	if err != nil {
		return nil, err
	}
	for path, data := range content.Files {
		n.cache.putPackageFile(at.Integrity, path, data)
	}
	return content, nil
}

// pack has npm download a version's tarball, once, and returns the file's path.
func (n *npmPackage) pack(ctx context.Context, at *ledger.Pin) (string, error) {
	if tarball, ok := n.tarballs[at.Version]; ok {
		return tarball, nil
	}
	var packed struct{ Filename string }
	if err := n.single(ctx, &packed, "pack", at.NPM+"@"+at.Version); err != nil {
		return "", err
	}
	if packed.Filename == "" {
		return "", errors.New("npm packed no tarball")
	}

	// Some versions of npm report @scope/name-1.0.0.tgz for the file scope-name-1.0.0.tgz.
	filename := strings.NewReplacer("@", "", "/", "-").Replace(packed.Filename)
	tarball := filepath.Join(n.dir, filename)
	n.tarballs[at.Version] = tarball
	return tarball, nil
}

// explain turns an error of npm's into a finding. It leaves nil and findings as they are.
func (n *npmPackage) explain(ctx context.Context, version string, err error) error {
	switch {
	case err == nil || isFinding(err):
		return err
	case errors.Is(err, errNoVersion):
		return pinFinding(n.pin, finding.CommitAbsent, "%s has no version %s", n.pin.Source(), version).
			Fix("list them: npm view %s versions", phrase.ShellWord(n.pin.NPM))
	default:
		return incomplete(ctx, n.pin, n.pin.Source(), err)
	}
}
