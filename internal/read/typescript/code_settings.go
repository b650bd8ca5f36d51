package typescript

import (
	"iter"
	"path"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// settingsFile is a tsconfig.json, a jsconfig.json or a package.json of the project.
type settingsFile struct {
	file  *source.File
	root  *doc.Node
	fault *finding.Finding // why it cannot be read
}

func (s settingsFile) dir() string { return path.Dir(s.file.Path) }

// readSettings parses a file of settings, once.
func (r *reader) readSettings(f *source.File) settingsFile {
	if known, ok := r.code.settings[f]; ok {
		return known
	}

	settings := settingsFile{file: f}
	text, fault := doc.Text(f.Data)
	if fault == nil {
		settings.root, fault = doc.Parse(f.Path, source.PlainJSON(text))
	}
	if fault != nil {
		unreadable := finding.New(finding.SourceUnreadable, "%s, %v", f.Path, fault).From(f.At(fault.Line))
		settings.fault = &unreadable
	}
	r.code.settings[f] = settings
	return settings
}

// settingsAbove gives the files of some names in a file's folder and in those above it, the nearest first.
func (r *reader) settingsAbove(from *source.File, names ...string) iter.Seq[settingsFile] {
	return func(yield func(settingsFile) bool) {
		for dir := from.Path; dir != path.Dir(dir); {
			dir = path.Dir(dir)
			for _, name := range names {
				f := from.Pin.Lookup(path.Join(dir, name))
				if f != nil && !yield(r.readSettings(f)) {
					return
				}
			}
		}
	}
}

// aliasedNames lists the modules of the project that an import such as "@/wire" or "#wire" may mean.
func (r *reader) aliasedNames(from *source.File, module string) ([]string, *finding.Finding) {
	var aliases pathAliases
	for config := range r.settingsAbove(from, "tsconfig.json", "jsconfig.json") {
		r.readAliases(&aliases, config, nil)
		break // only the nearest counts
	}
	names := aliases.namesFor(module)
	if aliases.fault != nil || !strings.HasPrefix(module, "#") {
		return names, aliases.fault
	}

	for manifest := range r.settingsAbove(from, "package.json") {
		targets := matchingTargets(manifest.root.Get("imports"), module)
		return append(names, below(manifest.dir(), targets)...), manifest.fault
	}
	return names, nil
}

// pathAliases is what a tsconfig.json, with those that it extends, says of where modules are.
type pathAliases struct {
	baseURL  string // as a path from the top of the project; empty if none is set
	paths    *doc.Node
	pathsDir string // the folder of the file that has the paths
	fault    *finding.Finding
}

// readAliases takes in the files that a config extends, and then the config itself, which overrides them.
// The chain is the files that extend this one.
func (r *reader) readAliases(aliases *pathAliases, config settingsFile, chain []*source.File) {
	if config.fault != nil {
		aliases.fault = config.fault
	}
	if slices.Contains(chain, config.file) || len(chain) > maxDepth {
		return
	}

	for _, base := range conditionTargets(config.root.Get("extends"), "") {
		if f := extendedFile(config, base); f != nil {
			r.readAliases(aliases, r.readSettings(f), append(chain, config.file))
		}
	}

	options := config.root.Get("compilerOptions")
	if baseURL := options.Get("baseUrl"); baseURL.Is(doc.String) {
		aliases.baseURL = path.Join(config.dir(), baseURL.Str())
	}
	if paths := options.Get("paths"); paths != nil {
		aliases.paths = paths
		aliases.pathsDir = config.dir()
	}
}

// extendedFile finds a config's base. It returns nil for one in a package.
func extendedFile(config settingsFile, base string) *source.File {
	if !strings.HasPrefix(base, ".") || strings.Contains(base, "node_modules/") {
		return nil
	}
	return config.file.Pin.Lookup(path.Join(config.dir(), strings.TrimSuffix(base, ".json")+".json"))
}

// namesFor lists what a module may mean. With {"@/*": ["src/*"]}, the module "@/wire" is src/wire.
func (a pathAliases) namesFor(module string) []string {
	targets := matchingTargets(a.paths, module)
	if targets == nil {
		targets = conditionTargets(a.paths.Get("*"), module)
	}
	if a.baseURL == "" {
		return below(a.pathsDir, targets)
	}
	return below(a.baseURL, append(targets, module))
}

// below joins a folder to each of some names.
func below(dir string, names []string) []string {
	var joined []string
	for _, name := range names {
		joined = append(joined, path.Join(dir, name))
	}
	return joined
}
