//go:build cgo

package python_test

import (
	"fmt"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

func TestRunsOfCommentsChangeNoLineAndNoString(t *testing.T) {
	files := module(`
		class T(BaseModel):
		    # one

		    # two
		    a: Literal["""
		# not
		# a comment"""]
		# three\r
		    # four
		    b: int`)
	files["m.py"] = strings.ReplaceAll(files["m.py"], `\r`, "\r")

	s := root(t, files, "m.py#T")
	kit.Equal(t, kit.Sketch(fieldOf(s, "a")), `"\n# not\n# a comment"`)
	kit.Equal(t, lineOf(s, "a"), 6)
	kit.Equal(t, lineOf(s, "b"), 11)
}

func TestTheLastOfManyStarImportsWins(t *testing.T) {
	files := kit.Files{"inner.py": "C = bool"}
	for i := range 30 {
		files["m.py"] += fmt.Sprintf("from m%d import *\n", i)
		files[fmt.Sprintf("m%d.py", i)] = ""
	}
	files["m.py"] += "T = tuple[A, ...] | B | C"
	files["m3.py"] = "A = str\nB = str\nC = str"
	files["m9.py"] = "A = int"
	files["m20.py"] = "from inner import *"

	kit.Equal(t, kit.Sketch(root(t, files, "m.py#T")), "[integer] | boolean | string")
}
