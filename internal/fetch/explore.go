package fetch

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// maxExplored bounds a walk. A few git trees that name each other many times can stand for billions of paths.
const maxExplored = 100 * ledger.MaxFiles

// fileTree is the folders of one revision: a git commit or an npm tarball.
type fileTree interface {
	// list returns the entries of each folder, in order. It takes many at a
	// time, since each call may be a request to a host.
	list(folders []node) ([][]digest.Entry, error)

	// linkTarget returns what a symlink points to, for a message.
	linkTarget(link node) string
}

// node is an entry with its whole path. The top folder's path is empty.
type node struct {
	path string
	digest.Entry
}

func (n node) isFolder() bool {
	return n.Mode == digest.ModeTree
}

func (n node) child(entry digest.Entry) node {
	if n.path == "" {
		return node{path: entry.Name, Entry: entry}
	}
	return node{path: n.path + "/" + entry.Name, Entry: entry}
}

// explore lists a tree level by level, and enters only the folders that it is
// told to. Reaching a/b/x.yaml and c/y.yaml takes three calls of list: the top
// folder, then a and c together, and then a/b.
//
// It returns every entry that it saw, by path. If a folder cannot be listed,
// those from before come with the error.
func explore(tree fileTree, root node, shouldEnter func(folder string) bool) (map[string]node, error) {
	seen := map[string]node{}
	level := []node{root}
	for len(level) > 0 {
		listings, err := tree.list(level)
		if err != nil {
			return seen, err
		}

		var nextLevel []node
		for i, entries := range listings {
			for _, entry := range entries {
				child := level[i].child(entry)
				seen[child.path] = child
				if child.isFolder() && shouldEnter(child.path) {
					nextLevel = append(nextLevel, child)
				}
			}
		}
		if len(seen) > maxExplored {
			const message = "the folders hold far more than the limit of %d files"
			return nil, finding.New(finding.LimitExceeded, message, ledger.MaxFiles).Fix("name a smaller folder")
		}
		level = nextLevel
	}
	return seen, nil
}

// Matches reports whether a path is the spec, is in that folder, or matches that glob.
func Matches(spec, name string) bool {
	return isWithin(spec, name) || doublestar.MatchUnvalidated(spec, name)
}

// isWithin reports whether a path is the given one or lies below it. Everything lies below ".".
func isWithin(parent, name string) bool {
	return parent == "." || name == parent || strings.HasPrefix(name, parent+"/")
}

// mayHold reports whether a folder can hold something that the spec matches, and
// so is worth listing. It compares the two step by step. For api/*/spec.yaml:
//
//	api           yes
//	api/v1        yes
//	api/v1/old    no: the spec's last step is for a file
//	docs          no
//
// When in doubt it says yes, which only costs a listing.
func mayHold(spec, folder string) bool {
	if isWithin(spec, folder) {
		return true
	}
	steps := strings.Split(spec, "/")
	for i, name := range strings.Split(folder, "/") {
		step := steps[i]
		if spansFolders(step) {
			return true
		}
		isLastStep := i == len(steps)-1
		if isLastStep || !matchesStep(step, name) {
			return false
		}
	}
	return true
}

// spansFolders reports whether a glob's step is **, or is a piece of braces with a slash inside, as in {a/b,c}.
func spansFolders(step string) bool {
	return step == "**" || strings.Count(step, "{") != strings.Count(step, "}")
}

// matchesStep also takes the step literally, since a folder may have a name such as [id].
func matchesStep(step, name string) bool {
	return step == name || doublestar.MatchUnvalidated(step, name)
}
