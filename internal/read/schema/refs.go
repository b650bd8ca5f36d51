package schema

import (
	"net/url"
	"path"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Endings is how the names of schema files end.
var Endings = []string{".json", ".yaml", ".yml"}

// follow resolves the reference under a key of s. It never leaves the pin.
func (r *Reader) follow(s spot, key string) (spot, error) {
	ref := s.get(key)
	address, fragment, _ := strings.Cut(ref.Value.Str(), "#")
	resource := s.enter(doc.Entry{Line: s.resource.Line, Value: s.resource})
	switch {
	case key == "$recursiveRef":
		return s.enter(doc.Entry{Line: s.recursive.Line, Value: s.recursive}), nil
	case address != "":
		var err error
		if resource, err = r.resource(s, address); err != nil {
			f := finding.Of(err, finding.SourceUnreadable)[0]
			if f.Upstream.File == "" {
				f.Upstream = ref.at()
			}
			return spot{}, f
		}
	}
	if target, ok := r.fragment(resource, fragment); ok {
		return target, nil
	}
	// Bundlers leave an $id on inlined schemas whose pointers still mean the document.
	if top, err := open(resource.file); err == nil && address == "" {
		if target, ok := r.fragment(top, fragment); ok {
			return target, nil
		}
	}
	return spot{}, finding.New(finding.SourceUnreadable, "the reference %s leads nowhere", ref.Value.Str()).
		From(ref.at()).Fix("pin a revision in which upstream has mended it")
}

// resource finds the schema that the part of a reference before its # names:
// by an $id in the same file, then by path, then by an $id in another file.
func (r *Reader) resource(from spot, address string) (spot, error) {
	own := r.scopesOf(from.file)
	id := resolve(own.bases[from.resource], address)
	if s, ok := own.resources[id]; ok {
		return s, nil
	}
	pin, relative := from.file.Pin, ""
	if u, err := url.Parse(address); err == nil && u.Scheme == "" && u.Host == "" {
		relative = path.Join(path.Dir(from.file.Path), u.Path)
		if f := pin.Files[relative]; f != nil {
			return open(f)
		}
	}
	for _, name := range pin.Paths() {
		if source.HasEnding(name, Endings) {
			if s, ok := r.scopesOf(pin.Files[name]).resources[id]; ok {
				return s, nil
			}
		}
	}
	if relative == "" || relative == ".." || strings.HasPrefix(relative, "../") {
		return spot{}, finding.New(finding.SourceUnpinned, "the reference %s leads out of the pin %s, and nothing is fetched for it", address, pin.Name).
			Fix("if upstream has a file with that $id, add it: evidence pin %s PATH", pin.Name)
	}
	return spot{}, pin.Unpinned(relative)
}

func resolve(base, address string) string {
	b, err := url.Parse(base)
	if err != nil {
		return address
	}
	u, err := b.Parse(address)
	if err != nil {
		return address
	}
	u.Fragment = ""
	return u.String()
}

// scopes is a file's ids and anchors. It is built only when a reference is not
// a plain pointer.
type scopes struct {
	resources map[string]spot
	bases     map[*doc.Node]string
	anchors   map[anchor]spot
}

type anchor struct {
	resource *doc.Node
	name     string
}

func (r *Reader) scopesOf(f *source.File) *scopes {
	if r.scopes[f] == nil {
		r.scopes[f] = &scopes{map[string]spot{}, map[*doc.Node]string{}, map[anchor]spot{}}
		if top, err := open(f); err == nil { // a file that does not parse has no ids
			base := (&url.URL{Scheme: "pin", Path: "/" + f.Path}).String()
			r.scopes[f].bases[top.Value] = base
			r.scopes[f].gather(top, base)
		}
	}
	return r.scopes[f]
}

func (sc *scopes) gather(s spot, base string) {
	id := idOf(s.Value)
	if name, isAnchor := strings.CutPrefix(id, "#"); isAnchor {
		sc.anchors[anchor{s.resource, name}] = s
	} else if id != "" {
		base = resolve(base, id)
		sc.bases[s.Value] = base
		if _, taken := sc.resources[base]; !taken {
			sc.resources[base] = s
		}
	}
	for _, key := range []string{"$anchor", "$dynamicAnchor"} {
		if name := s.Value.Get(key); name.Is(doc.String) {
			sc.anchors[anchor{s.resource, name.Text}] = s
		}
	}
	for _, e := range s.Value.Entries {
		if len(e.Value.Entries) > 0 {
			sc.gather(s.enter(e), base)
		}
	}
}

// reference is the shape that a reference leads to.
func (r *Reader) reference(s spot, key string) *shape.Shape {
	target, err := r.follow(s, key)
	if err != nil {
		return broken(err)
	}
	return r.shape(target, target.Key)
}
