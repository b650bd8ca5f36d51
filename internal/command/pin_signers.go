package command

import (
	"errors"
	"io/fs"
	"slices"

	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/signature"
)

// NoSigner stands in place of a file, to require no signature any more.
const NoSigner = "none"

// signersFor is the keys that a pin will have: those in the files, or else those that it has had.
func signersFor(p *project.Project, name string, files []string) ([]string, error) {
	if slices.Equal(files, []string{NoSigner}) {
		return nil, nil
	}
	if old := p.Ledger.Pins[name]; files == nil && old != nil {
		return old.Signers, nil
	}

	var signers []string
	for _, file := range files {
		data, err := workspace.ReadFile(p.AbsPath(file), file)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, invalid("there is no file %s", file).
				Fix("--signer takes a file of public keys, or %s alone", NoSigner)
		}
		if err != nil {
			return nil, err
		}
		keys, err := signature.ReadKeys(file, data)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			signers = append(signers, key.Encode())
		}
	}
	slices.Sort(signers)
	return slices.Compact(signers), nil
}
