package proto

import (
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// file is what one file declares, with no name resolved.
type file struct {
	src              *source.File
	packageName      string
	imports          []importSpec
	decls            []*decl // nested ones too
	byName           map[string]*decl
	rpcs             []rpc
	brokenStatements []brokenStatement
}

// importSpec is one import of a file.
type importSpec struct {
	path   string
	public bool // whoever imports this file sees that one too
}

// decl is a message or an enum.
type decl struct {
	name  string // within the package, as in Outer.Inner
	at    shape.Place
	fault *finding.Finding // why it cannot be read, if it cannot

	// An enum has these.
	isEnum bool
	values []shape.Value

	// A message has these.
	fields     []field // the members of its oneofs too
	oneofs     []*oneof
	extensible bool // other files may add fields
}

// field is a field of a message.
type field struct {
	name     string // as it is declared, which is how an HTTP rule names it
	jsonName string
	typ      typeName // for a list or a map, that of its values
	at       shape.Place
	oneof    *oneof // the one that it is a member of, or nil
	comment  string

	repeated   bool
	isMap      bool
	required   bool
	outputOnly bool // only the server sets it
	inputOnly  bool // no reply has it
	deprecated bool
}

// oneof is a group of fields of which at most one is set.
type oneof struct {
	required bool // a validation rule says that some member is set
}

// typeName is the name of a type as it is written. What it means depends on where
// it is written.
type typeName struct {
	text    string
	file    *file
	message *decl // the one around it, or nil for the input or output of an RPC
	at      shape.Place
}

// enclosingName is the full name of the message or the package around the name.
func (n typeName) enclosingName() string {
	if n.message == nil {
		return n.file.packageName
	}
	return join(n.file.packageName, n.message.name)
}

// field finds a field by the name that it is declared with.
func (d *decl) field(name string) (field, bool) {
	for _, f := range d.fields {
		if f.name == name {
			return f, true
		}
	}
	return field{}, false
}

// declare adds a message or an enum. If the name is taken, there is no telling
// which of the two is meant, so the first one gets a fault.
func (f *file) declare(d *decl) {
	if first := f.byName[d.name]; first != nil {
		first.fault = source.Unreadable(d.at, d.name+" is declared twice")
		return
	}
	f.decls = append(f.decls, d)
	f.byName[d.name] = d
}

// find returns the declaration with a full name, such as acme.v1.Outer.Inner, or
// nil. If Outer has a fault, what it holds is not known, so find returns Outer.
func (f *file) find(fullName string) *decl {
	name, inPackage := strings.CutPrefix(fullName, join(f.packageName, ""))
	if !inPackage {
		return nil
	}
	for outer := parent(name); outer != ""; outer = parent(outer) {
		if d := f.byName[outer]; d != nil && d.fault != nil {
			return d
		}
	}
	return f.byName[name]
}

// join puts a dot between two names, unless the first is empty.
func join(outer, name string) string {
	if outer == "" {
		return name
	}
	return outer + "." + name
}

// parent is the a.b of a.b.c. It is empty for a name with no dot.
func parent(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return ""
	}
	return name[:dot]
}

// lastName is the c of a.b.c.
func lastName(name string) string {
	return name[strings.LastIndexByte(name, '.')+1:]
}
