package command

import (
	"io"
	"os"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
)

// openInput opens a file that the user typed. "-" and "" are standard input.
func openInput(p *project.Project, typed string, stdin io.Reader) (io.ReadCloser, error) {
	if typed == "" || typed == "-" {
		return io.NopCloser(stdin), nil
	}
	file, err := os.Open(p.AbsPath(typed))
	if err != nil {
		return nil, invalid("%v", err)
	}
	return file, nil
}

// readWireRequest reads the file of --for, which holds a wire request or its bare body.
// It returns nil if none is named.
func readWireRequest(p *project.Project, typed string) (*eventmap.Request, error) {
	if typed == "" {
		return nil, nil
	}
	file, err := os.Open(p.AbsPath(typed))
	if err != nil {
		return nil, invalid("%v", err).Fix("--for takes the file of a wire request")
	}
	defer func() { _ = file.Close() }()
	data, err := workspace.ReadAll(file, typed)
	if err != nil {
		return nil, err
	}

	const hint = "give a request's body, or {method, path, headers, query, body}"
	document, fault := doc.Parse(".json", data)
	if fault != nil {
		return nil, invalid("%s", fault.Message).In(finding.Place{File: typed, Line: fault.Line}).Fix(hint)
	}
	if !document.Is(doc.Map) {
		return nil, invalid("a request must be a JSON object").In(fileStart(typed)).Fix(hint)
	}
	request, _ := capture.AsRequest(document.Value())
	return request, nil
}
