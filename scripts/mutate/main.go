// Command mutate turns off each guard in turn, and requires a test to fail.
//
// It builds the tests once, with an overlay in which every guard's condition
// goes through a switch, so the checkout is never changed. The switch records
// each guard that fires. As a control, the tests must first pass with no guard
// off and with every guard on record: that proves the overlay is what runs.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const switchSource = `package %s

import "os"

func guard(id string, fires bool) bool {
	if !fires {
		return false
	}
	_ = os.WriteFile(%[2]q+"/fired/"+id, nil, 0o666)
	off, _ := os.ReadFile(%[2]q + "/off")
	return string(off) != id
}
`

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "evidence-mutate-")
	if err == nil {
		err = errors.Join(run(dir), os.RemoveAll(dir))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	if err := build(dir); err != nil {
		return err
	}
	var faults []error
	for i, g := range guards {
		id := strconv.Itoa(i)
		if passed, fired, out := try(dir, g, id, ""); !passed || !fired {
			faults = append(faults, fmt.Errorf("control of %q: passed %v, guard fired %v\n%s", g.name, passed, fired, out))
		} else if passed, fired, _ = try(dir, g, id, id); passed || !fired {
			faults = append(faults, fmt.Errorf("SURVIVED %s", g.name))
		} else {
			fmt.Printf("caught  %s\n", g.name)
		}
	}
	fmt.Printf("%d of %d guards are held by a test\n", len(guards)-len(faults), len(guards))
	return errors.Join(faults...)
}

// build compiles each package of tests with the overlay.
func build(dir string) error {
	sources, replace := map[string]string{}, map[string]string{}
	for i, g := range guards {
		if sources[g.file] == "" {
			data, err := os.ReadFile(g.file)
			if err != nil {
				return err
			}
			sources[g.file] = string(data)
		}
		if n := strings.Count(sources[g.file], g.condition); n != 1 {
			return fmt.Errorf("%s: the condition of %q occurs %d times", g.file, g.name, n)
		}
		bare := strings.TrimRight(g.condition, " {:") // what follows a condition may be quoted with it, to tell it from others
		sources[g.file] = strings.Replace(sources[g.file], g.condition, fmt.Sprintf("guard(%q, %s)%s", strconv.Itoa(i), bare, g.condition[len(bare):]), 1)
		sources[filepath.Join(filepath.Dir(g.file), "guard_switch.go")] = fmt.Sprintf(switchSource, filepath.Base(filepath.Dir(g.file)), filepath.ToSlash(dir))
	}
	for file, source := range sources {
		replace[file] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[file], []byte(source), 0o666); err != nil {
			return err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o666))
	for _, g := range guards {
		if _, missing := os.Stat(binary(dir, g)); missing != nil && err == nil {
			cmd := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "-o", binary(dir, g), "./"+g.tests)
			cmd.Stderr = os.Stderr
			err = cmd.Run()
		}
	}
	return err
}

func binary(dir string, g guard) string { return filepath.Join(dir, filepath.Base(g.tests)+".test") }

// try runs a guard's tests with one guard off, or none.
func try(dir string, g guard, id, off string) (passed, fired bool, output []byte) {
	record := filepath.Join(dir, "fired")
	if err := errors.Join(os.RemoveAll(record), os.Mkdir(record, 0o777), os.WriteFile(filepath.Join(dir, "off"), []byte(off), 0o666)); err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command(binary(dir, g), "-test.run", g.run, "-test.timeout", "5m")
	cmd.Dir = g.tests
	output, err := cmd.CombinedOutput()
	_, absent := os.Stat(filepath.Join(record, id))
	return err == nil, absent == nil, output
}
