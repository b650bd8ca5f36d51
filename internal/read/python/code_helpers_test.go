//go:build cgo

package python_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"

	"evidence/internal/read/python"
	"evidence/internal/read/source"
	kit "evidence/internal/testkit"
)

// codePrelude has the imports of the user's modules. It takes one line, so a fixture's own lines count from 2.
const codePrelude = "from typing import *; from pydantic import *; from typing_extensions import TypedDict, TypeVar; " +
	"import annotated_types as at, collections, dataclasses, datetime as dt, decimal, enum, pathlib, uuid, pydantic; " +
	"from pydantic import v1; from pydantic.alias_generators import to_camel; from dataclasses import dataclass\n"

// wireType reads a name in a file of a project.
func wireType(files kit.Folder, use source.Use, path, name string) (source.WireType, error) {
	return python.NewCode(nil, use).WireType(source.NewWorkTree(files).Lookup(path), name)
}

// typeM reads the type M of a module that has the prelude and then some code.
func typeM(t *testing.T, use source.Use, code string) source.WireType {
	t.Helper()
	found, err := wireType(kit.Folder{"m.py": codePrelude + dedent(code)}, use, "m.py", "M")
	kit.Check(t, err)
	return found
}

// trial is a module that declares M, and the JSON texts to give it.
type trial struct {
	Module string
	Values []string
}

// outcome is what pydantic does with one value.
type outcome struct {
	Accepted bool
	Dumps    []string // how it writes the value again: without its Nones, and with them
}

// trialScript runs the trials on its standard input. A value is accepted if it is either as a text or once parsed.
const trialScript = `
import json, sys, types, warnings
from pydantic import TypeAdapter, v1
warnings.simplefilter("ignore")

def decode(M, text):
    if isinstance(M, type) and issubclass(M, v1.BaseModel):
        return M.parse_raw(text)
    try:
        return M.validate_json(text)
    except Exception:
        return M.validate_python(json.loads(text))

def encode(M, value, exclude_none):
    if isinstance(value, v1.BaseModel):
        return value.json(by_alias=True, exclude_none=exclude_none)
    return M.dump_json(value, by_alias=True, exclude_none=exclude_none).decode()

def run(M, text):
    try:
        value = decode(M, text)
    except Exception:
        return {"Accepted": False}
    try:
        return {"Accepted": True, "Dumps": [encode(M, value, True), encode(M, value, False)]}
    except Exception:
        return {"Accepted": True}

results = []
for number, trial in enumerate(json.load(sys.stdin)):
    module = types.ModuleType(f"m{number}")
    sys.modules[module.__name__] = module
    try:
        exec(trial["Module"], module.__dict__)
    except Exception as error:
        sys.exit(f"{trial['Module']}{error!r}")
    M = module.M
    if not isinstance(M, TypeAdapter) and not (isinstance(M, type) and issubclass(M, v1.BaseModel)):
        M = TypeAdapter(M)
    results.append([run(M, text) for text in trial["Values"]])
json.dump(results, sys.stdout)
`

// runPydantic returns the outcome for each value of each trial.
func runPydantic(t *testing.T, trials []trial) [][]outcome {
	t.Helper()
	input, err := json.Marshal(trials)
	kit.Check(t, err)

	var stderr bytes.Buffer
	command := exec.Command(kit.Pydantic(t), "-I", "-B", "-c", trialScript)
	command.Env = []string{"LC_ALL=C.UTF-8"}
	command.Stdin = bytes.NewReader(input)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}

	var outcomes [][]outcome
	kit.Check(t, json.Unmarshal(output, &outcomes))
	return outcomes
}
