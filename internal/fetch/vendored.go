package fetch

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// Where vendored files go.
const (
	SourcesDir     = "research/sources"
	AttributesFile = SourcesDir + "/.gitattributes"
	proofName      = ".evidence-proof"
)

// Attributes keeps git from changing vendored bytes on checkout.
const Attributes = "# Written by `evidence vendor`. These files must stay byte for byte as upstream has them.\n" +
	"* -text -filter -ident -working-tree-encoding linguist-vendored\n"

// VendorPaths lists where a pin's files and proof go, the proof last.
func VendorPaths(pin *ledger.Pin) []string {
	names := pin.Paths()
	if pin.NPM == "" {
		names = append(names, proofName)
	}
	for i, name := range names {
		names[i] = path.Join(SourcesDir, pin.Name, name)
	}
	return names
}

// VendorFiles is what to write for a pin, by path in the project.
func VendorFiles(pin *ledger.Pin, content *Content) (map[string][]byte, error) {
	files := map[string][]byte{}
	for i, target := range VendorPaths(pin) {
		if i == len(pin.Files) {
			files[target] = content.Proof.Encode()
			break
		}
		name := pin.Files[i].Path
		if base := path.Base(name); name == proofName || base == ".gitattributes" || base == ".gitignore" {
			return nil, about(pin, finding.New(finding.PathRefused, "%s cannot be vendored: it would change how the other vendored files are kept", name)).
				Fix("take it out of the pin with --drop")
		}
		files[target] = content.Files[name]
	}
	return files, nil
}

// ReadVendored reads a pin from the project, and checks its digests and its proof.
func ReadVendored(read func(path string) ([]byte, error), pin *ledger.Pin) (*Content, error) {
	var faults finding.List
	fail := func(at string, f finding.Finding) {
		f.Pin, f.At = pin.Name, finding.Place{File: at}
		faults = append(faults, f)
	}
	paths := VendorPaths(pin)
	data := make([][]byte, len(paths))
	for i, name := range paths {
		var err error
		if data[i], err = read(name); errors.Is(err, fs.ErrNotExist) {
			fail(name, finding.New(finding.VendorMissing, "the project vendors its sources, and this one is missing").Fix("run `evidence vendor`, and check that git does not ignore it"))
		} else if err != nil {
			faults = append(faults, finding.Of(err, finding.InputInvalid)...)
		}
	}
	if faults != nil {
		return nil, faults.Err()
	}
	const restore = "`evidence vendor` restores upstream's bytes"
	content := &Content{Files: map[string][]byte{}, Vendored: true}
	commit, _ := digest.ParseID(pin.Commit)
	if pin.NPM == "" {
		proof, err := digest.DecodeProof(data[len(pin.Files)])
		if err != nil {
			fail(paths[len(pin.Files)], finding.New(finding.ProofInvalid, "%v", err).Fix(restore))
			return nil, faults.Err()
		}
		content.Proof = proof
	}
	for i, file := range pin.Files {
		content.Files[file.Path] = data[i]
		var unproven error
		if content.Proof != nil {
			unproven = content.Proof.Check(commit, file.Path, data[i])
		}
		switch mismatch := compare(pin, file, data[i], "the vendored copy"); {
		case mismatch != nil && onlyLineEnds(data[i], file.SHA256):
			fail(paths[i], finding.New(finding.DigestMismatch, "the vendored copy of %s differs from the pinned bytes only in its line ends", file.Path).
				Fix("git or an editor converted them; %s and writes the .gitattributes that prevents it", restore))
		case unproven != nil && digest.SHA256(data[i]) == file.SHA256:
			fail(paths[i], finding.New(finding.ProofInvalid, "%s agrees with the ledger, but is not the file of commit %s: %v", file.Path, pin.Commit, unproven).
				Fix("the ledger and the vendored files were changed together; `evidence pin %s --ref %s` records upstream's bytes again", pin.Name, pin.Commit))
		case mismatch != nil && (unproven != nil || content.Proof == nil):
			fail(paths[i], mismatch[0].Fix(restore))
		case mismatch != nil:
			faults = append(faults, mismatch...)
		case content.Proof != nil && lfsTarget(data[i]) != "":
			fail(paths[i], finding.New(finding.PathRefused, "%s is a Git LFS pointer to %s", file.Path, lfsTarget(data[i])))
		}
	}
	if faults == nil && content.Proof != nil && !bytes.Equal(content.Proof.For(commit, pin.Paths()).Encode(), data[len(pin.Files)]) {
		fail(paths[len(pin.Files)], finding.New(finding.ProofInvalid, "the proof holds objects that no pinned file needs").Fix(restore))
	}
	return content, faults.Err()
}

func onlyLineEnds(data []byte, sha256 string) bool {
	lf := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return digest.SHA256(data) != sha256 && (digest.SHA256(lf) == sha256 || digest.SHA256(bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))) == sha256)
}
