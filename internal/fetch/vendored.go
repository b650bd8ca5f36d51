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

// Where vendored files go. Each pin has a folder of its name below SourcesDir.
const (
	SourcesDir     = "research/sources"
	AttributesFile = SourcesDir + "/.gitattributes"
	proofName      = ".evidence-proof"
)

// Attributes keeps git from changing vendored bytes on checkout.
const Attributes = "# Written by `evidence vendor`. These files must stay byte for byte as upstream has them.\n" +
	"* -text -filter -ident -working-tree-encoding linguist-vendored\n"

const restoreHint = "`evidence vendor` restores upstream's bytes"

// vendorPath returns where one of a pin's files goes in the project.
func vendorPath(pin *ledger.Pin, name string) string {
	return path.Join(SourcesDir, pin.Name, name)
}

// hasProof reports whether a pin is vendored with a proof. An npm pin is not,
// since its integrity covers only the whole tarball.
func hasProof(pin *ledger.Pin) bool {
	return pin.NPM == ""
}

// VendorPaths lists where a pin's files and proof go, the proof last.
func VendorPaths(pin *ledger.Pin) []string {
	paths := make([]string, 0, len(pin.Files)+1)
	for _, file := range pin.Files {
		paths = append(paths, vendorPath(pin, file.Path))
	}
	if hasProof(pin) {
		paths = append(paths, vendorPath(pin, proofName))
	}
	return paths
}

// VendorFiles returns what to write for a pin, by path in the project.
func VendorFiles(pin *ledger.Pin, content *Content) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, file := range pin.Files {
		if affectsOtherFiles(file.Path) {
			const message = "%s cannot be vendored: it would change how the other vendored files are kept"
			return nil, pinFinding(pin, finding.PathRefused, message, file.Path).
				Fix("take it out of the pin with --drop")
		}
		files[vendorPath(pin, file.Path)] = content.Files[file.Path]
	}
	if hasProof(pin) {
		files[vendorPath(pin, proofName)] = content.Proof.Encode()
	}
	return files, nil
}

// affectsOtherFiles reports whether a file of upstream's would replace the proof, or be obeyed by the user's git.
func affectsOtherFiles(name string) bool {
	base := path.Base(name)
	return name == proofName || base == ".gitattributes" || base == ".gitignore"
}

// ReadVendored reads a pin from the project, and checks its digests and its proof.
func ReadVendored(read func(path string) ([]byte, error), pin *ledger.Pin) (*Content, error) {
	check := &vendorCheck{pin: pin}
	check.commit, _ = digest.ParseID(pin.Commit)

	copies := check.readAll(read)
	if len(check.faults) > 0 {
		return nil, check.faults.Err()
	}

	proofPath := vendorPath(pin, proofName)
	if hasProof(pin) {
		proof, err := digest.DecodeProof(copies[proofPath])
		if err != nil {
			check.fail(proofPath, finding.New(finding.ProofInvalid, "%v", err).Fix(restoreHint))
			return nil, check.faults.Err()
		}
		check.proof = proof
	}

	content := &Content{Files: map[string][]byte{}, Proof: check.proof, Vendored: true}
	for _, file := range pin.Files {
		data := copies[vendorPath(pin, file.Path)]
		content.Files[file.Path] = data
		check.checkFile(file, data)
	}

	if hasProof(pin) && len(check.faults) == 0 {
		check.checkNothingExtra(proofPath, copies[proofPath])
	}
	return content, check.faults.Err()
}

// vendorCheck collects what is wrong with one pin's vendored files.
type vendorCheck struct {
	pin    *ledger.Pin
	commit digest.ID
	proof  *digest.Proof // nil for npm
	faults finding.List
}

// fail records a fault of a vendored file.
func (v *vendorCheck) fail(location string, fault finding.Finding) {
	fault.Pin = v.pin.Name
	fault.At = finding.Place{File: location}
	v.faults = append(v.faults, fault)
}

// readAll returns the pin's vendored files and its proof, by path in the project.
func (v *vendorCheck) readAll(read func(path string) ([]byte, error)) map[string][]byte {
	copies := map[string][]byte{}
	for _, location := range VendorPaths(v.pin) {
		data, err := read(location)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			missing := finding.New(finding.VendorMissing, "the project vendors its sources, and this one is missing")
			v.fail(location, missing.Fix("run `evidence vendor`, and check that git does not ignore it"))
		case err != nil:
			v.faults = append(v.faults, finding.Of(err, finding.InputInvalid)...)
		default:
			copies[location] = data
		}
	}
	return copies
}

// checkFile holds a vendored copy against both the ledger and the proof. Which
// of the two it agrees with shows what was edited, and so where the finding points:
//
//	the ledger  the proof        what was edited
//	agrees      agrees           nothing
//	agrees      differs          the copy and the ledger together
//	differs     differs or none  the copy
//	differs     agrees           the ledger
func (v *vendorCheck) checkFile(file ledger.File, data []byte) {
	location := vendorPath(v.pin, file.Path)
	mismatch, differsFromLedger := compare(v.pin, file, data, "the vendored copy")
	var unproven error
	if v.proof != nil {
		unproven = v.proof.Check(v.commit, file.Path, data)
	}
	isProven := v.proof != nil && unproven == nil

	switch {
	case differsFromLedger && differsOnlyInLineEnds(data, file.SHA256):
		v.fail(location, lineEndsConverted(file))
	case unproven != nil && digest.SHA256(data) == file.SHA256:
		v.fail(location, editedTogether(v.pin, file, unproven))
	case differsFromLedger && !isProven:
		v.fail(location, mismatch.Fix(restoreHint))
	case differsFromLedger:
		v.faults = append(v.faults, mismatch)
	case isProven:
		if target, isPointer := lfsTarget(data); isPointer {
			v.fail(location, finding.New(finding.PathRefused, "%s is a Git LFS pointer to %s", file.Path, target))
		}
	}
}

// checkNothingExtra refuses a proof with spare objects, which nothing else would check.
func (v *vendorCheck) checkNothingExtra(location string, stored []byte) {
	needed := v.proof.For(v.commit, v.pin.Paths()).Encode()
	if !bytes.Equal(needed, stored) {
		extra := finding.New(finding.ProofInvalid, "the proof holds objects that no pinned file needs")
		v.fail(location, extra.Fix(restoreHint))
	}
}

// differsOnlyInLineEnds reports whether data would have the digest if its lines ended in LF, or in CRLF.
func differsOnlyInLineEnds(data []byte, sha256 string) bool {
	if digest.SHA256(data) == sha256 {
		return false
	}
	withLF := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if digest.SHA256(withLF) == sha256 {
		return true
	}
	withCRLF := bytes.ReplaceAll(withLF, []byte("\n"), []byte("\r\n"))
	return digest.SHA256(withCRLF) == sha256
}

func lineEndsConverted(file ledger.File) finding.Finding {
	const message = "the vendored copy of %s differs from the pinned bytes only in its line ends"
	return finding.New(finding.DigestMismatch, message, file.Path).
		Fix("git or an editor converted them; %s and writes the .gitattributes that prevents it", restoreHint)
}

func editedTogether(pin *ledger.Pin, file ledger.File, reason error) finding.Finding {
	const message = "%s agrees with the ledger, but is not the file of commit %s: %v"
	return finding.New(finding.ProofInvalid, message, file.Path, pin.Commit, reason).
		Fix("the ledger and the vendored files were changed together; "+
			"`evidence pin %s --ref %s` records upstream's bytes again", pin.Name, pin.Commit)
}
