package project

import (
	"io/fs"
	"path"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/research"
)

// ReadyAdapter is one of the tool's own adapters, which a project may copy.
type ReadyAdapter struct {
	*adapter.Definition
	Summary string            // the first sentence of its file
	Ledger  *ledger.Ledger    // with just the pins that it needs
	Files   map[string][]byte // its definition and its captures, by their paths in a project
}

// ReadyAdapters lists the adapters that the tool has built in, sorted by name.
func ReadyAdapters() ([]ReadyAdapter, error) {
	files, err := readyFiles()
	if err != nil {
		return nil, err
	}
	own, err := ledger.Parse(workspace.LedgerFile, files[workspace.LedgerFile])
	if err != nil {
		return nil, err
	}
	contract, err := builtInContract()
	if err != nil {
		return nil, err
	}

	var all []ReadyAdapter
	entries, _ := research.Files.ReadDir(path.Base(workspace.AdaptersDir)) // the folder has just been read
	for _, entry := range entries {
		name, _ := workspace.YAMLName(entry.Name())
		text := files[DefinitionPath(name)]
		definition, err := adapter.Parse(name, DefinitionPath(name), text, contract)
		if err != nil {
			return nil, err
		}

		ready := ReadyAdapter{Definition: definition, Summary: firstSentence(text), Ledger: ledger.New()}
		for _, pin := range definition.Pins() {
			own.Pins[pin].At = finding.Place{} // its line is in no file of the user's
			ready.Ledger.Pins[pin] = own.Pins[pin]
		}
		ready.Files = map[string][]byte{DefinitionPath(name): text}
		for file, data := range files {
			if strings.HasPrefix(file, workspace.CapturesDir+"/"+name+"/") {
				ready.Files[file] = data
			}
		}
		all = append(all, ready)
	}
	return all, nil
}

// readyFiles gives the built-in files, by their paths in a project.
func readyFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(research.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path.Join(workspace.ResearchDir, file)], err = research.Files.ReadFile(file)
		}
		return err
	})
	return files, err
}

// firstSentence is how the comment at the top of a definition starts.
func firstSentence(definition []byte) string {
	var words []string
	for line := range strings.Lines(string(definition)) {
		comment, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		words = append(words, strings.Fields(comment)...)
	}
	sentence, _, _ := strings.Cut(strings.Join(words, " ")+" ", ". ")
	return strings.TrimSpace(sentence)
}
