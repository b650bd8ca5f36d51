package source

import "path"

// listing has a pin's files in the two orders in which imports are looked for. Each list is sorted by path.
type listing struct {
	byFolder map[string][]*File
	byName   map[string][]*File
}

// In lists the files that lie directly in a folder, which is "." for the top. The caller must not change the list.
func (p *Pin) In(folder string) []*File {
	return p.list().byFolder[folder]
}

// Named lists the files with a base name, in any folder. The caller must not change the list.
func (p *Pin) Named(name string) []*File {
	return p.list().byName[name]
}

func (p *Pin) list() *listing {
	if p.listing != nil {
		return p.listing
	}

	l := &listing{byFolder: map[string][]*File{}, byName: map[string][]*File{}}
	for _, name := range p.Paths() {
		l.byFolder[path.Dir(name)] = append(l.byFolder[path.Dir(name)], p.Files[name])
		l.byName[path.Base(name)] = append(l.byName[path.Base(name)], p.Files[name])
	}
	p.listing = l
	return l
}
