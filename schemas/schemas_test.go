package schemas_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
	"evidence/schemas"
)

// formats has each schema, with globs for this repository's own files in that
// format and for the source of their parser.
var formats = []struct {
	name   string
	schema []byte
	files  string
	parser string
}{
	{
		name:   "ledger",
		schema: schemas.Ledger,
		files:  "research/evidence.json",
		parser: "internal/ledger/parse.go",
	},
	{
		name:   "definition",
		schema: schemas.Definition,
		files:  "research/adapters/*.yaml",
		parser: "internal/adapter/parse*.go",
	},
	{
		name:   "baseline",
		schema: schemas.Baseline,
		files:  "internal/baseline/testdata/baseline.json",
		parser: "internal/baseline/file.go",
	},
	{
		name:   "requirements",
		schema: schemas.Contract,
		files:  "research/contracts/*.yaml",
		parser: "internal/clihelp/requirements.go",
	},
}

func TestTheSchemasAcceptOurOwnFiles(t *testing.T) {
	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			schema := compile(t, format.schema)
			files := glob(t, format.files)
			inExamples, _ := filepath.Glob(kit.Repository("examples", "*", format.files))
			for _, file := range append(files, inExamples...) {
				root, fault := doc.Parse(file, []byte(kit.Read(t, file)))
				if fault != nil {
					t.Fatalf("%s: %v", file, fault)
				}
				kit.Check(t, schema.Validate(root.Value()))
			}

			if schema.Validate(map[string]any{"surfacs": 1}) == nil {
				t.Error("the schema takes a misspelt key")
			}
		})
	}
}

func TestTheSchemasAgreeWithTheParsers(t *testing.T) {
	// Finding fewer keys than this means that acceptedKeys no longer fits the source.
	const leastKeys = 10

	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			found := 0
			for _, source := range glob(t, format.parser) {
				for _, key := range acceptedKeys(t, source) {
					found++
					if !bytes.Contains(format.schema, []byte(key+": {")) {
						t.Errorf("%s takes the key %s, which its schema lacks", source, key)
					}
				}
			}
			if found < leastKeys {
				t.Errorf("only %d keys were found in %s", found, format.parser)
			}
		})
	}
}

// acceptedKeys finds the keys that a parser's source lists, with their quotes.
// It finds "a" and "b" in each of these:
//
//	form.Object(node.Entry("parent"), "a", "b")
//	keys := []string{"a", "b"}
func acceptedKeys(t *testing.T, source string) []string {
	if strings.HasSuffix(source, "_test.go") {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
	kit.Check(t, err)

	var keys []string
	for node := range ast.Preorder(file) {
		for _, expression := range keyList(node) {
			if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				keys = append(keys, literal.Value)
			}
		}
	}
	return keys
}

// keyList is the expressions of a node that lists keys, and nil for any other node.
func keyList(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CallExpr:
		if strings.HasSuffix(strings.ToLower(types.ExprString(node.Fun)), "object") {
			return node.Args
		}
	case *ast.AssignStmt:
		list, isList := node.Rhs[0].(*ast.CompositeLit)
		if isList && types.ExprString(node.Lhs[0]) == "keys" {
			return list.Elts
		}
	}
	return nil
}

func compile(t *testing.T, text []byte) *jsonschema.Schema {
	t.Helper()
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	kit.Check(t, err)

	compiler := jsonschema.NewCompiler()
	kit.Check(t, compiler.AddResource("schema.json", parsed))
	schema, err := compiler.Compile("schema.json")
	kit.Check(t, err)
	return schema
}

// glob finds files in this repository, and requires at least one.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(kit.Repository(pattern))
	kit.Check(t, err)
	if len(files) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return files
}
