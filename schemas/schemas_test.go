package schemas_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
	"evidence/schemas"
)

func TestTheSchemasAgreeWithTheParsers(t *testing.T) {
	keyLists, quoted := regexp.MustCompile(`(?:[oO]bject\([^"\n]*(?:"\w+"\))?|keys :?= \[\]string\{)([^\n]*)`), regexp.MustCompile(`"([a-z_0-9$]+)"`)
	for _, c := range []struct {
		schema        []byte
		files, parser string
	}{
		{schemas.Ledger, "research/evidence.json", "internal/ledger/parse.go"},
		{schemas.Definition, "research/adapters/*.yaml", "internal/adapter/[pb]*[es].go"},
		{schemas.Contract, "research/contracts/*.yaml", "internal/clihelp/requirements.go"},
	} {
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.schema))
		kit.Check(t, err)
		compiler := jsonschema.NewCompiler()
		kit.Check(t, compiler.AddResource("schema.json", parsed))
		schema, err := compiler.Compile("schema.json")
		kit.Check(t, err)
		files, _ := filepath.Glob(kit.Repository(c.files))
		for _, file := range files {
			data, err := os.ReadFile(file)
			kit.Check(t, err)
			root, _ := doc.Parse(file, data)
			kit.Check(t, schema.Validate(root.Value()))
		}
		if len(files) == 0 || schema.Validate(map[string]any{"surfacs": 1}) == nil {
			t.Errorf("%s: there are no files, or the schema takes anything", c.files)
		}
		keys := 0
		sources, _ := filepath.Glob(kit.Repository(c.parser))
		for _, source := range sources {
			for _, list := range keyLists.FindAllStringSubmatch(kit.Read(t, source), -1) {
				for _, key := range quoted.FindAllString(list[1], -1) {
					if keys++; !bytes.Contains(c.schema, []byte(key+": {")) {
						t.Errorf("%s takes the key %s, which its schema lacks", source, key)
					}
				}
			}
		}
		if keys < 10 {
			t.Errorf("only %d keys were found in %s", keys, c.parser)
		}
	}
}
