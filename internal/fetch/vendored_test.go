package fetch_test

import (
	"io/fs"
	"maps"
	"slices"
	"testing"

	"evidence/internal/digest"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

const (
	vendoredSpec  = "research/sources/parrot/api.yaml"
	vendoredProof = "research/sources/parrot/.evidence-proof"
)

// specLine is where the ledger has the digest of api.yaml.
var specLine = finding.Place{File: pinLine.File, Line: 9}

// vendored is a pin, with the project's files that vendoring it wrote. Its first file is api.yaml.
type vendored struct {
	pin   *ledger.Pin
	files map[string][]byte
}

func vendor(t *testing.T, pin *ledger.Pin) *vendored {
	t.Helper()
	pin.Files[0].At = specLine
	content, err := fetch.Load(t.Context(), open(t, pin), pin)
	kit.Check(t, err)
	files, err := fetch.VendorFiles(pin, content)
	kit.Check(t, err)
	return &vendored{pin: pin, files: files}
}

func (v *vendored) read() (*fetch.Content, error) {
	readFile := func(path string) ([]byte, error) {
		data, ok := v.files[path]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return data, nil
	}
	return fetch.ReadVendored(readFile, v.pin)
}

func (v *vendored) editCopy(text string) {
	v.files[vendoredSpec] = []byte(text)
}

func (v *vendored) editLedger(text string) {
	v.pin.Files[0].SHA256 = digest.SHA256([]byte(text))
	v.pin.Files[0].Size = new(len(text))
}

func TestVendoredFilesReadBack(t *testing.T) {
	f := newFixture(t)
	project := vendor(t, f.firstPin(f.repo.Dir))
	kit.Equal(t, slices.Sorted(maps.Keys(project.files)), slices.Sorted(slices.Values(fetch.VendorPaths(project.pin))))

	content, err := project.read()
	kit.Check(t, err)
	kit.Equal(t, texts(content), firstFiles)
	kit.Equal(t, content.Vendored, true)
	kit.Equal(t, content.Proof.Encode(), project.files[vendoredProof])
}

// vendoredEdits is the ways to change a vendored pin, each with the one finding that it causes.
var vendoredEdits = []struct {
	name    string
	edit    func(v *vendored)
	rule    finding.Rule
	at      finding.Place
	message string
}{
	{
		name:    "the copy is missing",
		edit:    func(v *vendored) { delete(v.files, vendoredSpec) },
		rule:    finding.VendorMissing,
		at:      finding.Place{File: vendoredSpec},
		message: "this one is missing",
	},
	{
		name:    "the proof is missing",
		edit:    func(v *vendored) { delete(v.files, vendoredProof) },
		rule:    finding.VendorMissing,
		at:      finding.Place{File: vendoredProof},
		message: "this one is missing",
	},
	{
		name:    "the copy is edited",
		edit:    func(v *vendored) { v.editCopy("edited\n") },
		rule:    finding.DigestMismatch,
		at:      finding.Place{File: vendoredSpec},
		message: "the vendored copy has",
	},
	{
		name:    "the ledger is edited",
		edit:    func(v *vendored) { v.editLedger("edited\n") },
		rule:    finding.DigestMismatch,
		at:      specLine,
		message: "the ledger has sha256",
	},
	{
		name:    "the ledger's size is edited",
		edit:    func(v *vendored) { v.pin.Files[0].Size = new(99) },
		rule:    finding.DigestMismatch,
		at:      specLine,
		message: "the ledger has size 99",
	},
	{
		name: "both are edited",
		edit: func(v *vendored) {
			v.editCopy("edited\n")
			v.editLedger("edited\n")
		},
		rule:    finding.ProofInvalid,
		at:      finding.Place{File: vendoredSpec},
		message: "agrees with the ledger, but is not the file of commit",
	},
	{
		name:    "the line ends are converted",
		edit:    func(v *vendored) { v.editCopy("version: 1\r\n") },
		rule:    finding.DigestMismatch,
		at:      finding.Place{File: vendoredSpec},
		message: "only in its line ends",
	},
	{
		name:    "the proof is cut short",
		edit:    func(v *vendored) { v.files[vendoredProof] = v.files[vendoredProof][:20] },
		rule:    finding.ProofInvalid,
		at:      finding.Place{File: vendoredProof},
		message: "not a run of git objects",
	},
	{
		name:    "the proof has trees to spare",
		edit:    func(v *vendored) { v.pin.Files = v.pin.Files[:1] },
		rule:    finding.ProofInvalid,
		at:      finding.Place{File: vendoredProof},
		message: "objects that no pinned file needs",
	},
}

func TestEachEditOfAVendoredPinIsCaught(t *testing.T) {
	f := newFixture(t)
	for _, test := range vendoredEdits {
		t.Run(test.name, func(t *testing.T) {
			project := vendor(t, f.firstPin(f.repo.Dir))
			test.edit(project)

			_, err := project.read()
			fault := onlyFinding(t, err, test.rule)
			kit.Equal(t, fault.Pin, "parrot")
			kit.Equal(t, fault.At, test.at)
			kit.Contains(t, fault.Message, test.message)
		})
	}
}

func TestAProofIsForOneCommit(t *testing.T) {
	f := newFixture(t)
	pin := f.firstPin(f.repo.Dir)
	pin.Files = pin.Files[:1]
	project := vendor(t, pin)
	pin.Commit = f.second

	_, err := project.read()
	kit.Contains(t, onlyFinding(t, err, finding.ProofInvalid).Message, "nothing in the proof hashes to the commit")
}

func TestAVendoredLFSPointerIsRefused(t *testing.T) {
	f := newFixture(t)
	pin := gitPin(f.repo.Dir, f.repo.Commit(kit.Files{"api.yaml": lfsPointer}))
	pin.Files = describe(kit.Files{"api.yaml": lfsPointer})

	// Load would refuse the file, so the proof is made from git's own objects.
	proof := digest.NewProof()
	for revision, kind := range map[string]digest.Kind{"HEAD": digest.Commit, "HEAD:": digest.Tree} {
		raw, err := f.repo.Raw("", "cat-file", kind.String(), revision)
		kit.Check(t, err)
		proof.Add(kind, []byte(raw))
	}
	project := &vendored{pin: pin, files: map[string][]byte{vendoredProof: proof.Encode()}}
	project.editCopy(lfsPointer)

	_, err := project.read()
	kit.Equal(t, onlyFinding(t, err, finding.PathRefused).Message, "api.yaml is a Git LFS pointer to sha256:4d7a")
}

func TestAVendoredPackageHasOnlyItsDigests(t *testing.T) {
	pin := &ledger.Pin{Name: "parrot", NPM: "parrot", Files: describe(kit.Files{"api.yaml": "a\r\nb\r\n"})}
	kit.Equal(t, fetch.VendorPaths(pin), []string{vendoredSpec})
	project := &vendored{pin: pin, files: map[string][]byte{}}

	project.editCopy("a\r\nb\r\n")
	_, err := project.read()
	kit.Check(t, err)

	project.editCopy("a\nb\n")
	_, err = project.read()
	kit.Contains(t, onlyFinding(t, err, finding.DigestMismatch).Message, "only in its line ends")

	project.editCopy("edited")
	_, err = project.read()
	kit.Equal(t, onlyFinding(t, err, finding.DigestMismatch).At, finding.Place{File: vendoredSpec})
}

func TestAFileThatWouldAffectOthersIsNotVendored(t *testing.T) {
	for _, test := range []struct{ name, path string }{
		{"the proof's name", ".evidence-proof"},
		{"attributes", "docs/.gitattributes"},
		{"ignore rules", ".gitignore"},
	} {
		t.Run(test.name, func(t *testing.T) {
			pin := &ledger.Pin{Name: "parrot", Files: []ledger.File{{Path: test.path}}}
			_, err := fetch.VendorFiles(pin, &fetch.Content{Proof: digest.NewProof()})
			kit.Contains(t, onlyFinding(t, err, finding.PathRefused).Message, test.path+" cannot be vendored")
		})
	}
}
