package command

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/fetch"
	"evidence/internal/fetch/address"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project"
)

// pinStart is the arguments of `evidence pin`, worked out.
type pinStart struct {
	pin         *ledger.Pin // before the move: the recorded one, or one with a source and no revision yet
	move        Move        // with the ref that is meant, and without the source
	addressFrom fetch.AddressFrom
}

// needsOriginCheck reports whether upstream must confirm the revision. It always
// must, unless the move only takes files out, and names nothing new of upstream's.
func (start *pinStart) needsOriginCheck() bool {
	namesSomething := start.addressFrom == fetch.FromUser || start.move.Ref != "" || len(start.move.Add) > 0
	return namesSomething || len(start.move.Drop) == 0
}

// startOfMove tells the forms of the command apart:
//
//	pin NAME SOURCE PATH...   a new pin, or a known one at another source
//	pin NAME PATH...          more files for a known pin
//	pin NAME                  a known pin, moved along its ref
func startOfMove(p *project.Project, req PinRequest) (pinStart, error) {
	old := p.Ledger.Pins[req.Name]
	if old == nil {
		if err := checkNewPin(p, req); err != nil {
			return pinStart{}, err
		}
		return startFromSource(p, req)
	}
	if len(req.Add) > 0 && isSource(p, old, req.Add[0]) {
		if err := checkPinName(req.Name); err != nil {
			return pinStart{}, err
		}
		return startFromSource(p, req)
	}

	// Taking a file out, or changing the signers, should not also move the pin to the tip of its branch.
	// Following a file that upstream moved makes sense only there.
	staysPut := (len(req.Drop) > 0 || req.Signers != nil) && len(req.Follow) == 0
	if !staysPut {
		req.Ref = cmp.Or(req.Ref, old.Ref)
	}
	return pinStart{pin: old, move: req.Move, addressFrom: fetch.FromLedger}, nil
}

func checkNewPin(p *project.Project, req PinRequest) error {
	switch len(req.Add) {
	case 0:
		_, noSuchPin := p.Pin(req.Name)
		return noSuchPin
	case 1:
		return invalid("a new pin needs a SOURCE and a PATH").
			Fix("as in `evidence pin %s github.com/OWNER/REPO openapi.yaml --ref REF`", phrase.ShellWord(req.Name))
	}
	if err := checkPinName(req.Name); err != nil {
		return err
	}
	if other, _, clash := ledger.Clash(append(p.PinNames(), req.Name)); clash {
		return invalid("%s differs from the pin %s only in letter case", req.Name, other)
	}
	return nil
}

func checkPinName(name string) error {
	if !ledger.ValidName(name) || name == ledger.NoPin {
		return invalid("%q cannot be the name of a pin", name).Fix("%s", ledger.NameRule)
	}
	return nil
}

// isSource tells a source from a path, as the first argument of a pin that exists.
func isSource(p *project.Project, old *ledger.Pin, typed string) bool {
	if slices.Contains(old.Paths(), typed) || slices.Contains(old.Patterns, typed) {
		return false
	}
	parsed, err := address.Parse(typed)
	isPlainPath := err == nil && parsed.Local == typed
	if !isPlainPath || typed == old.Git {
		return true
	}
	// "." means all of upstream's files, though the project is a repository too.
	return typed != "." && remote.IsLocal(p.AbsPath(typed))
}

// startFromSource takes the source from the front of the arguments.
func startFromSource(p *project.Project, req PinRequest) (pinStart, error) {
	pin, ref, err := parseSource(p, req.Add[0])
	if err != nil {
		return pinStart{}, err
	}
	pin.Name = req.Name
	start := pinStart{pin: pin, move: req.Move, addressFrom: fetch.FromUser}
	start.move.Ref = cmp.Or(req.Ref, ref)
	start.move.Add = req.Add[1:]
	if old := p.Ledger.Pins[req.Name]; old != nil {
		start.inherit(old)
	}
	return start, nil
}

// inherit takes over from the recorded pin whatever still applies at the typed source.
func (start *pinStart) inherit(old *ledger.Pin) {
	pin := start.pin
	sameKind := (old.NPM == "") == (pin.NPM == "")
	if !sameKind {
		return
	}
	pin.Notes = old.Notes

	repository, _ := address.Parse(pin.Git) // parseSource has passed it
	sameSource := repository.String() == old.Git && pin.NPM == old.NPM
	if sameSource {
		start.move.Ref = cmp.Or(start.move.Ref, old.Ref, old.Revision())
	}
	// Another source with paths of its own is another upstream. With none, it is the same one at a new address.
	if sameSource || len(start.move.Add) == 0 {
		pin.Patterns = old.Patterns
		pin.Files = old.Files
	}
}

const sourceForms = "give a git URL, github.com/OWNER/REPO, a local repository or npm:PACKAGE"

// parseSource reads a typed source, with the ref that npm:PACKAGE@REF holds.
// The pin's Git keeps any login until it is resolved.
func parseSource(p *project.Project, typed string) (pin *ledger.Pin, ref string, err error) {
	if spec, isNPM := strings.CutPrefix(typed, "npm:"); isNPM {
		return parseNPMSource(spec)
	}
	parsed, err := address.Parse(typed)
	if err != nil {
		return nil, "", invalid("the source cannot be used: %v", err).Fix(sourceForms)
	}
	if parsed.Local == "" {
		if namesMoreThanRepository(parsed) {
			return nil, "", invalid("the source must be the repository alone").
				Fix("give the file as PATH, and the revision with --ref")
		}
		return &ledger.Pin{Git: typed}, "", nil
	}

	dir := p.AbsPath(parsed.Local)
	if !remote.IsLocal(dir) {
		return nil, "", invalid("%s is not a git repository", typed).Fix(sourceForms)
	}
	if !filepath.IsAbs(parsed.Local) {
		dir = fromProject(p, dir)
	}
	return &ledger.Pin{Git: dir}, "", nil
}

func parseNPMSource(spec string) (pin *ledger.Pin, ref string, err error) {
	name := spec
	if at := strings.LastIndexByte(spec, '@'); at > 0 { // one at the start is a scope's
		name = spec[:at]
		ref = spec[at+1:]
	}
	if !ledger.ValidPackage(name) {
		return nil, "", invalid("%q is not the name of an npm package", name)
	}
	return &ledger.Pin{NPM: name}, ref, nil
}

// namesMoreThanRepository catches OWNER/REPO@REF, and the address of a file as a browser shows it.
func namesMoreThanRepository(parsed address.Address) bool {
	hasRef := strings.Contains(path.Base(parsed.Path), "@")
	isFilePage := strings.Count(parsed.Path, "/") > 3 && strings.Contains(parsed.Path, "/blob/")
	return hasRef || isFilePage
}

// fromProject spells a folder from the project's own, as ./vendor/parrot or
// ../parrot, so that the ledger holds in every checkout.
func fromProject(p *project.Project, dir string) string {
	relative, err := filepath.Rel(p.Folder.Dir, dir)
	if err != nil {
		return dir
	}
	relative = filepath.ToSlash(relative)
	if relative == "." || relative == ".." || strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}
