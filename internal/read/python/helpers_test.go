//go:build cgo

package python_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// prelude has the imports that most fixtures need. It takes one line, so a fixture's own lines count from 2.
const prelude = "from typing import *; import typing as t, enum; " +
	"from dataclasses import dataclass, field, InitVar; " +
	"from pydantic import BaseModel, ConfigDict, Field, RootModel; " +
	"from pydantic import computed_field, model_serializer, field_serializer; " +
	"from pydantic.alias_generators import to_camel, to_pascal\n"

// dedent turns a fixture that is laid out within Go code into Python. It drops
// the opening line break and the tabs. The fixture's own indentation is in spaces.
func dedent(code string) string {
	code = strings.TrimPrefix(code, "\n")
	return strings.ReplaceAll(code, "\t", "") + "\n"
}

// module is a pin whose one file, m.py, has the prelude and then some code.
func module(code string) kit.Files {
	return kit.Files{"m.py": prelude + dedent(code)}
}

// function is a pin whose one file, s.py, has some code as the body of f(body, x).
func function(code string) kit.Files {
	return kit.Files{"s.py": "def f(body, x):\n    " + strings.ReplaceAll(dedent(code), "\n", "\n    ")}
}

// root resolves a root that must be there.
func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}

// lineOf returns the line on which the field at a dotted path is declared.
func lineOf(s *shape.Shape, path string) int {
	return shape.Lookup(s, eventmap.FieldPath(path)).At().Line
}

// fieldOf returns the shape of one of an object's fields.
func fieldOf(s *shape.Shape, name string) *shape.Shape {
	return shape.Lookup(s, eventmap.Keys(name)).Shape
}
