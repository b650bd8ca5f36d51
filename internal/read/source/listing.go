package source

import "path"

// listing has a pin's files in the two orders in which imports are looked for. Each list is sorted by path.
type listing struct {
	byFolder map[string][]*File // by a key such as api/*.go
	byName   map[string][]*File
}

// In lists the files with an ending that lie directly in a folder, which is "." for the top.
// The caller must not change the list.
func (p *Pin) In(folder, ending string) []*File {
	if p.IsWorkTree() {
		return p.readFolder(folder, ending)
	}
	return p.list().byFolder[path.Join(folder, "*"+ending)]
}

// Named lists the files with a base name, in any folder. The caller must not change the list.
// It is not for a work tree, which is never searched as a whole.
func (p *Pin) Named(name string) []*File {
	return p.list().byName[name]
}

func (p *Pin) list() *listing {
	if p.listing != nil {
		return p.listing
	}

	l := &listing{byFolder: map[string][]*File{}, byName: map[string][]*File{}}
	for _, name := range p.Paths() {
		key := path.Join(path.Dir(name), "*"+path.Ext(name))
		l.byFolder[key] = append(l.byFolder[key], p.Files[name])
		l.byName[path.Base(name)] = append(l.byName[path.Base(name)], p.Files[name])
	}
	p.listing = l
	return l
}
