// Command mutate turns off each guard in turn, and requires a test to fail.
//
// It builds the tests once, with an overlay in which every guard's condition
// goes through a switch, so the checkout is never changed. For guard number 7,
//
//	if sum != want {
//
// is compiled as
//
//	if guard("7", sum != want) {
//
// The switch records each guard that fires, and gives false for the one that is
// off. As a control, a guard's tests must first pass with no guard off and with
// that guard on record: that proves the overlay is what runs.
//
// guards.go lists the guards, overlay.go builds the tests, and main.go runs them.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// The switch talks to this program through files in the scratch folder. That
// works from any process that a test starts, whatever its environment.
const (
	offFile  = "off"   // holds the id of the guard that is off
	firedDir = "fired" // gets a file for each guard that fires, named by its id
)

// noGuard is an id that no guard has.
const noGuard = "none"

func guardID(index int) string { return strconv.Itoa(index) }

func main() {
	log.SetFlags(0)
	scratch, err := os.MkdirTemp("", "evidence-mutate-")
	if err != nil {
		log.Fatal(err)
	}

	err = run(scratch)
	if err := errors.Join(err, os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

func run(scratch string) error {
	if err := buildTests(scratch); err != nil {
		return err
	}

	var faults []error
	for i, g := range guards {
		if err := check(scratch, g, guardID(i)); err != nil {
			faults = append(faults, err)
			continue
		}
		fmt.Printf("caught  %s\n", g.name)
	}
	fmt.Printf("%d of %d guards are held by a test\n", len(guards)-len(faults), len(guards))
	return errors.Join(faults...)
}

// check returns an error unless a guard's tests pass with it, and fail without it.
func check(scratch string, g guard, id string) error {
	resetSwitch(scratch, noGuard)
	output, passed := runTests(scratch, g)
	fired := hasFired(scratch, id)
	if !passed || !fired {
		return fmt.Errorf("control of %q: passed %v, guard fired %v\n%s", g.name, passed, fired, output)
	}

	// A failure counts only if the tests got as far as the guard.
	resetSwitch(scratch, id)
	_, passed = runTests(scratch, g)
	if passed || !hasFired(scratch, id) {
		return fmt.Errorf("SURVIVED %s", g.name)
	}
	return nil
}

// resetSwitch forgets which guards have fired, and turns off the one with the id.
func resetSwitch(scratch, id string) {
	fired := filepath.Join(scratch, firedDir)
	err := errors.Join(
		os.RemoveAll(fired),
		os.Mkdir(fired, 0o777),
		os.WriteFile(filepath.Join(scratch, offFile), []byte(id), 0o666),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func hasFired(scratch, id string) bool {
	_, err := os.Stat(filepath.Join(scratch, firedDir, id))
	return err == nil
}

func runTests(scratch string, g guard) (output []byte, passed bool) {
	// One failure is enough. With a guard off, a later case may feed the program something that it never ends on.
	cmd := exec.Command(testBinary(scratch, g), "-test.run", g.run, "-test.failfast", "-test.timeout", "5m")
	cmd.Dir = g.tests
	output, err := cmd.CombinedOutput()
	return output, err == nil
}
