// Package testkit is what the tests share: real git repositories, hosts on
// loopback, and a project to run the command in. Only tests import it.
package testkit

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Files is file contents by path.
type Files = map[string]string

// Skip skips a test for a reason. Under CI=true that is a failure.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI may not skip this: "+format, args...)
	}
	t.Skipf(format, args...)
}

// Repository is a path in this project's checkout.
func Repository(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elem...)...)
}

// Shared is a path in the folder of real inputs beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := Repository("..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Skip(t, "it needs ../shared/%s, which is not there", name)
	}
	return path
}

// Program is the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(t, "it needs %s, which is not on PATH", name)
	}
	return path
}

// Check stops the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns a file's content.
func Read(t testing.TB, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	Check(t, err)
	return string(data)
}

// Write puts files below a folder.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Check(t, os.WriteFile(path, []byte(content), 0o666))
	}
}

// Tree reads every file below a folder.
func Tree(t testing.TB, dir string) Files {
	t.Helper()
	files := Files{}
	Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			files[name] = Read(t, dir, name)
		}
		return err
	}))
	return files
}

// Table reads a file of tab-separated values, by the names in its first row.
func Table(t testing.TB, path string) []map[string]string {
	t.Helper()
	lines := strings.Split(strings.TrimRight(Read(t, path), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	var rows []map[string]string
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.Split(line, "\t") {
			row[columns[i]] = cell
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", path)
	}
	return rows
}

// Replace replaces the first occurrence of a part, which the text must have.
func Replace(t testing.TB, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("missing %q in:\n%s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

// Contains fails the test for each part that a text lacks.
func Contains(t testing.TB, text string, parts ...any) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, fmt.Sprint(part)) {
			t.Errorf("missing %q in:\n%s", fmt.Sprint(part), text)
		}
	}
}

// Lacks fails the test for each part that a text has.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%s", part, text)
		}
	}
}

// Equal fails the test unless two values are deeply equal. Types count, so 1 is
// not "1", and a nil slice is not an empty one.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	everyField := cmp.Exporter(func(reflect.Type) bool { return true })
	if difference := cmp.Diff(want, got, everyField); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
