package read

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/read/golang"
	"evidence/internal/read/python"
	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
	"evidence/internal/shape"
)

// language is one in which the user's own types can be read.
type language struct {
	endings   []string
	newReader func(source.Imports, source.Use) source.CodeReader
}

var languages = []*language{
	{endings: []string{".go"}, newReader: golang.NewCode},
	{endings: typescript.CodeEndings, newReader: typescript.NewCode},
	{endings: python.Endings, newReader: python.NewCode},
}

// Code reads the types in the user's own source.
type Code struct {
	folder  source.Folder
	tree    *source.Pin
	imports source.Imports
	readers map[readerKey]source.CodeReader
}

type readerKey struct {
	language *language
	use      source.Use
}

// Code reads the user's project. Packages that are not in it are looked for in the library's imports.
func (l *Library) Code(folder source.Folder) *Code {
	return &Code{
		folder:  folder,
		tree:    source.NewWorkTree(folder),
		imports: l.imports,
		readers: map[readerKey]source.CodeReader{},
	}
}

// WireType resolves a name in a file of the project.
func (c *Code) WireType(fileName, name string, use source.Use) (source.WireType, error) {
	if path.Ext(fileName) == "" {
		return source.WireType{}, finding.New(finding.InputInvalid, "%s is not the name of a source file", fileName).
			Fix("name the file that declares %s, with its ending", name)
	}
	reader := c.readerFor(fileName, use)
	if reader == nil {
		return source.WireType{}, finding.New(finding.InputInvalid, "the types in %s cannot be read", fileName).
			Fix("name a file of Go, TypeScript, JavaScript or Python; for any other, use `evidence conform --exec`")
	}
	file := c.tree.Lookup(fileName)
	if file == nil {
		return source.WireType{}, c.whyAbsent(fileName)
	}
	return reader.WireType(file, name)
}

// Declarations lists the types in a file of the project. One in no known language has none.
func (c *Code) Declarations(fileName string, use source.Use) []shape.Decl {
	reader := c.readerFor(fileName, use)
	if reader == nil {
		return nil
	}
	file := c.tree.Lookup(fileName)
	if file == nil {
		return nil
	}
	index, _ := reader.Index(file) // a file that cannot be read declares nothing
	return index.Decls
}

// readerFor is nil for a file in no known language.
func (c *Code) readerFor(fileName string, use source.Use) source.CodeReader {
	i := slices.IndexFunc(languages, func(l *language) bool { return source.HasEnding(fileName, l.endings) })
	if i < 0 {
		return nil
	}
	key := readerKey{language: languages[i], use: use}
	if c.readers[key] == nil {
		c.readers[key] = key.language.newReader(c.imports, use)
	}
	return c.readers[key]
}

// ReadFaults lists the files that were needed, and that are there but cannot be read.
func (c *Code) ReadFaults() finding.List { return c.tree.ReadFaults() }

// Files gives the content of each file that has been read, by its path.
func (c *Code) Files() map[string][]byte {
	files := map[string][]byte{}
	for name, file := range c.tree.Files {
		files[name] = file.Data
	}
	return files
}

// whyAbsent is the error for a file that could not be had.
func (c *Code) whyAbsent(name string) error {
	for _, fault := range c.ReadFaults() {
		if fault.At.File == name {
			return fault
		}
	}

	neighbours, _ := c.folder.FilesIn(path.Dir(name)) // a folder that is not there has none
	hasOtherEnding := func(other string) bool { return path.Ext(other) != path.Ext(name) }
	sameKind := slices.DeleteFunc(slices.Clone(neighbours), hasOtherEnding)
	hint := cmp.Or(suggest.Hint(name, sameKind), "a path starts at the folder that holds research/")
	for _, neighbour := range neighbours {
		if withoutEnding(neighbour) == withoutEnding(name) {
			hint = suggest.DidYouMean([]string{neighbour})
		}
	}
	return finding.New(finding.InputInvalid, "there is no file %s in the project", name).Fix("%s", hint)
}

func withoutEnding(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
