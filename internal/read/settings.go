package read

import (
	"regexp"

	"evidence/internal/doc"
	"evidence/internal/read/schema"
	"evidence/internal/read/source"
)

var documentStart = regexp.MustCompile(`(?m)^---[ \t]*\r?$`)

// isSettings reports whether a file that the schema reader refused is only some
// tool's settings, which come along when a folder is pinned. It must be sound in
// that tool's dialect, and declare nothing:
//
//	tsconfig.json   JSON with comments, and commas at the ends of lists
//	deploy.yaml     several YAML documents
func isSettings(file *source.File) bool {
	text, fault := doc.Text(file.Data)
	if fault != nil || !source.HasEnding(file.Path, schema.Endings) {
		return false
	}
	if source.HasEnding(file.Path, []string{".json"}) {
		return declaresNothing(file, source.PlainJSON(text))
	}
	for _, document := range documentStart.Split(string(text), -1) {
		if !declaresNothing(file, []byte(document)) {
			return false
		}
	}
	return true
}

// declaresNothing reports whether a text, in a file's place, can be read and has no schema and no route.
func declaresNothing(file *source.File, text []byte) bool {
	index, err := schema.New().Index(&source.File{Pin: file.Pin, Path: file.Path, Data: text})
	return err == nil && len(index.Decls) == 0 && len(index.Routes) == 0
}
