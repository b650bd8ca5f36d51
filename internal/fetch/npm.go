package fetch

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"evidence/internal/fetch/web"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/subprocess"
)

// npm is a package upstream, reached through the user's own npm so that their
// registry and login apply.
type npm struct {
	*Fetcher
	pin      *ledger.Pin
	dir      string
	tarballs map[string]string // by version
}

var errNoVersion = errors.New("no such version")

// run calls npm in an empty folder, where no .npmrc of the project's can choose the registry.
func (n *npm) run(ctx context.Context, out any, args ...string) error {
	if n.Offline {
		return errOffline
	}
	if n.dir == "" {
		dir, err := os.MkdirTemp("", "evidence-npm-")
		if err != nil {
			return err
		}
		n.dir, n.tarballs = dir, map[string]string{}
		n.Progress("fetching " + n.pin.Name + " from " + n.pin.Source())
		// npm looks upward for a project's settings until it meets this file.
		if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*web.Timeout())
	defer cancel()
	options := []string{"--json", "--ignore-scripts", "--prefer-online", "--no-update-notifier", "--logs-max=0", "--fetch-retries=2",
		"--fetch-retry-mintimeout=250", "--fetch-retry-maxtimeout=1000", fmt.Sprint("--fetch-timeout=", 5*web.Timeout().Milliseconds())}
	cmd := subprocess.Command(ctx, subprocess.NPM, "npm", append(options, args...)...)
	cmd.Dir = n.dir
	stdout, err := cmd.Output()
	var failure struct {
		Error struct{ Code, Summary string }
	}
	_ = json.Unmarshal(stdout, &failure) // a success may have any shape
	switch code := failure.Error.Code; {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("npm is not installed")
	case code == "ETARGET", code == "E404" && strings.Contains(failure.Error.Summary, "No match found"), err == nil && len(stdout) == 0:
		return errNoVersion
	case code == "E404":
		return errors.New("the registry has no such package, or your login may not see it")
	case code != "":
		return fmt.Errorf("npm failed with %s", code) // its own text names the registry, which may hold a login
	case err != nil:
		return fmt.Errorf("npm failed: %w", err)
	}
	return json.Unmarshal(stdout, out)
}

func (n *npm) Close() {
	if n.dir != "" {
		_ = os.RemoveAll(n.dir)
	}
}

func (n *npm) explain(ctx context.Context, version string, err error) error {
	if _, isFinding := errors.AsType[finding.Finding](err); isFinding || err == nil {
		return err
	}
	if errors.Is(err, errNoVersion) {
		return about(n.pin, finding.New(finding.CommitAbsent, "%s has no version %s", n.pin.Source(), version)).Fix("list them: npm view %s versions", phrase.ShellWord(n.pin.NPM))
	}
	return incomplete(ctx, n.pin, n.pin.Source(), err)
}

var distTag = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

func (n *npm) Resolve(ctx context.Context, ref string) (*ledger.Pin, error) {
	spec := cmp.Or(ref, "latest")
	if bare := strings.TrimPrefix(spec, "v"); ledger.ValidVersion(bare) {
		spec = bare
	} else if !distTag.MatchString(spec) {
		return nil, finding.New(finding.InputInvalid, "%q is neither an exact version nor a dist-tag", ref)
	}
	var view struct {
		Version string
		Dist    struct{ Integrity, Shasum string }
	}
	if err := n.run(ctx, &view, "view", n.pin.NPM+"@"+spec, "name", "version", "dist"); err != nil {
		return nil, n.explain(ctx, spec, err)
	}
	at := &ledger.Pin{Name: n.pin.Name, At: n.pin.At, NPM: n.pin.NPM, Version: view.Version}
	if distTag.MatchString(spec) {
		at.Ref = spec
	}
	for word := range strings.FieldsSeq(view.Dist.Integrity) {
		at.Integrity = max(at.Integrity, word) // sha512 sorts last
	}
	if sum, err := hex.DecodeString(view.Dist.Shasum); at.Integrity == "" && err == nil {
		at.Integrity = "sha1-" + base64.StdEncoding.EncodeToString(sum)
	}
	if !ledger.ValidVersion(at.Version) || !ledger.ValidIntegrity(at.Integrity) {
		return nil, n.explain(ctx, spec, errors.New("the registry gave no version and integrity"))
	}
	return at, nil
}

func (n *npm) Releases(ctx context.Context) ([]Release, error) {
	var view struct {
		Versions json.RawMessage
		Tags     map[string]string `json:"dist-tags"`
	}
	if err := n.run(ctx, &view, "view", n.pin.NPM, "name", "versions", "dist-tags"); err != nil {
		return nil, n.explain(ctx, "latest", err)
	}
	versions := make([]string, 1)
	if json.Unmarshal(view.Versions, &versions) != nil {
		_ = json.Unmarshal(view.Versions, &versions[0]) // npm unwraps a list of one
	}
	var releases []Release
	for _, v := range versions {
		if _, err := semver.StrictNewVersion(v); err == nil {
			releases = append(releases, Release{Name: v, Revision: v})
		}
	}
	for tag, v := range view.Tags {
		releases = append(releases, Release{Name: tag, Revision: v, Branch: true})
	}
	return releases, nil
}

func (n *npm) Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	content := &Content{Files: map[string][]byte{}}
	for _, path := range want.Files {
		if data, ok := n.cache.packageFile(at.Integrity, path); ok {
			content.Files[path] = data
		}
	}
	if len(content.Files) == len(want.Files) && want.Specs == nil {
		return content, nil
	}
	content, err := n.download(ctx, at, want)
	return content, n.explain(ctx, at.Version, err)
}

// download reads files from the registry's tarball, which must have the pin's integrity.
func (n *npm) download(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	if n.tarballs[at.Version] == "" {
		var packed []struct{ Filename string }
		if err := n.run(ctx, &packed, "pack", at.NPM+"@"+at.Version); err != nil {
			return nil, err
		}
		if len(packed) != 1 {
			return nil, errors.New("npm packed no tarball")
		}
		n.tarballs[at.Version] = filepath.Join(n.dir, strings.NewReplacer("@", "", "/", "-").Replace(packed[0].Filename))
	}
	content, err := readTarball(n.tarballs[at.Version], at, want)
	if err != nil {
		return nil, err
	}
	for path, data := range content.Files {
		n.cache.putPackageFile(at.Integrity, path, data)
	}
	return content, nil
}

// Confirm hashes the files of the registry's tarball again, since nothing
// that is kept ties them to the integrity.
func (n *npm) Confirm(ctx context.Context, pin *ledger.Pin) finding.List {
	content, err := n.download(ctx, pin, Want{Files: pin.Paths()})
	if err != nil {
		return finding.Of(n.explain(ctx, pin.Version, err), finding.CheckIncomplete)
	}
	var found finding.List
	for _, file := range pin.Files {
		found = append(found, compare(pin, file, content.Files[file.Path], "upstream's file at "+pin.Short())...)
	}
	return found
}
