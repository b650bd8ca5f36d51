package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// switchTemplate is the file that is added to each package with a guard.
const switchTemplate = `package %s

import "os"

func guard(id string, fires bool) bool {
	if !fires {
		return false
	}
	_ = os.WriteFile(%q+"/"+id, nil, 0o666)
	off, _ := os.ReadFile(%q)
	return string(off) != id
}
`

// buildTests compiles each package of tests once, with the overlay.
func buildTests(scratch string) error {
	sources, err := switchedSources(scratch)
	if err != nil {
		return err
	}
	overlay, err := writeOverlay(scratch, sources)
	if err != nil {
		return err
	}

	built := map[string]bool{}
	for _, g := range guards {
		binary := testBinary(scratch, g)
		if built[binary] {
			continue
		}
		cmd := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, "./"+g.tests)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
		built[binary] = true
	}
	return nil
}

func testBinary(scratch string, g guard) string {
	return filepath.Join(scratch, filepath.Base(g.tests)+".test")
}

// switchedSources gives the text of each file that the overlay changes or adds, by its path.
func switchedSources(scratch string) (map[string]string, error) {
	fired := filepath.Join(scratch, firedDir)
	off := filepath.Join(scratch, offFile)

	sources := map[string]string{}
	for i, g := range guards {
		source, loaded := sources[g.file]
		if !loaded {
			data, err := os.ReadFile(g.file)
			if err != nil {
				return nil, err
			}
			source = string(data)
		}

		occurrences := strings.Count(source, g.condition)
		if occurrences != 1 {
			return nil, fmt.Errorf("%s: the condition of %q occurs %d times", g.file, g.name, occurrences)
		}
		sources[g.file] = strings.Replace(source, g.condition, throughSwitch(g.condition, guardID(i)), 1)

		dir := filepath.Dir(g.file)
		packageName := filepath.Base(dir)
		sources[filepath.Join(dir, "guard_switch.go")] = fmt.Sprintf(switchTemplate, packageName, fired, off)
	}
	return sources, nil
}

// throughSwitch wraps a condition in a call of the switch. A guard may quote the
// brace or the colon after its condition, to tell it from others like it. That
// stays outside the call: `!reached:` becomes `guard("7", !reached):`.
func throughSwitch(condition, id string) string {
	expression := strings.TrimRight(condition, " {:")
	return fmt.Sprintf("guard(%q, %s)%s", id, expression, condition[len(expression):])
}

// writeOverlay saves the sources, and returns the file that names them for go's -overlay flag.
func writeOverlay(scratch string, sources map[string]string) (string, error) {
	replacements := map[string]string{}
	for file, source := range sources {
		replacement := filepath.Join(scratch, strconv.Itoa(len(replacements))+".go")
		if err := os.WriteFile(replacement, []byte(source), 0o666); err != nil {
			return "", err
		}
		replacements[file] = replacement
	}

	data, err := json.Marshal(map[string]any{"Replace": replacements})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, os.WriteFile(overlay, data, 0o666)
}
