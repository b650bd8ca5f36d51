package read

import (
	"evidence/internal/read/schema"
	"evidence/internal/read/smithy"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// documents reads files of JSON and YAML. Their endings do not tell their formats apart, so it looks inside.
type documents struct {
	schemas *schema.Reader
	models  *smithy.Reader
}

func newDocuments(source.Imports) source.Reader {
	return documents{schemas: schema.New(), models: smithy.New(schema.Parsed)}
}

func (d documents) readerOf(f *source.File) source.Reader {
	if top, _ := schema.Parsed(f); smithy.IsModel(top) { // the other reader reports a file that cannot be read
		return d.models
	}
	return d.schemas
}

func (d documents) Index(f *source.File) (source.Index, error) { return d.readerOf(f).Index(f) }

func (d documents) Root(f *source.File, name string) (*shape.Shape, error) {
	return d.readerOf(f).Root(f, name)
}
