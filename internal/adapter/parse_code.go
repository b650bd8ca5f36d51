package adapter

import (
	"io/fs"
	"path"
	"strings"

	"evidence/internal/doc"
)

// code reads the names of the user's own types:
//
//	code:
//	  request: llm/types.go#ChatRequest
//	  events: [llm/types.go#Chunk, llm/types.go#Failure]
func (p *parser) code(entry doc.Entry) Code {
	faultsBefore := len(p.Faults)
	node := p.Object(entry, "request", "events")
	code := Code{Request: p.codeTypes(node.Entry("request")), Events: p.codeTypes(node.Entry("events"))}

	// A key with nothing under it would look like a check, and be none.
	namesNothing := code.Request == nil && code.Events == nil
	if entry.Value != nil && namesNothing && len(p.Faults) == faultsBefore {
		p.Fail(entry.Line, "write request: FILE#NAME or events: FILE#NAME under it", "code names no type")
	}
	return code
}

func (p *parser) codeTypes(entry doc.Entry) []CodeType {
	faultsBefore := len(p.Faults)
	var types []CodeType
	for _, item := range p.Each(entry) {
		if text := p.String(item); text != "" {
			types = append(types, p.codeType(text, item.Line))
		}
	}
	if entry.Value != nil && types == nil && len(p.Faults) == faultsBefore {
		p.Fail(entry.Line, "write FILE#NAME, or remove the key", "%s names no type", entry.Key)
	}
	return types
}

func (p *parser) codeType(text string, line int) CodeType {
	file, name, _ := strings.Cut(text, "#")
	named := CodeType{
		File: path.Clean(strings.ReplaceAll(strings.TrimSpace(file), `\`, "/")),
		Name: strings.TrimSpace(name),
		At:   p.At(line),
	}

	hasDrive := len(named.File) > 1 && named.File[1] == ':'
	switch {
	case file == "" || named.Name == "":
		p.Fail(line, "write FILE#NAME, as in llm/types.go#ChatRequest, with no space before the #",
			"%q does not name a type in a file", text)
	case path.IsAbs(named.File) || hasDrive:
		p.Fail(line, "give a path from the folder that holds research/", "%s is an absolute path", file)
	case !fs.ValidPath(named.File):
		p.Fail(line, "give a path from the folder that holds research/", "%s is outside the project", file)
	}
	return named
}
