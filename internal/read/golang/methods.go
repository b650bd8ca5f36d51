package golang

import (
	"cmp"
	"go/ast"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// method is the declaration of a method that encoding/json calls.
type method struct {
	file     *file
	receiver string // the name of its type, or of an alias of that
	node     *ast.FuncDecl
}

func (m *method) hasPointerReceiver() bool {
	_, isPointer := ast.Unparen(m.node.Recv.List[0].Type).(*ast.StarExpr)
	return isPointer
}

// calledMethod finds the first of some methods that encoding/json can call on a value of a type.
//
// Go's rules for promotion hold: the shallowest method wins, and two at one depth cancel out.
// A method with a pointer receiver needs a value whose address can be taken.
func (c *codeReader) calledMethod(t *goType, methods []string, addressable bool) (marshaler, bool) {
	for _, name := range methods {
		var shallowest []marshaler
		for found := range c.marshalersOf(t, []string{name}) {
			if shallowest != nil && found.depth > shallowest[0].depth {
				break
			}
			shallowest = append(shallowest, found)
		}
		if len(shallowest) != 1 {
			continue
		}

		found := shallowest[0]
		if addressable || found.behindPointer || !c.needsAddress(found) {
			return found, true
		}
	}
	return marshaler{}, false
}

func (c *codeReader) needsAddress(found marshaler) bool {
	declared := c.declarationsOf(found)
	return len(declared) == 1 && declared[0].hasPointerReceiver()
}

// declarationsOf lists the declarations of a method. There are several if build constraints
// choose among them, and none for an interface or a type of the standard library.
func (c *codeReader) declarationsOf(found marshaler) []*method {
	d := found.owner.decl
	if d == nil {
		return nil
	}
	var declared []*method
	for _, f := range c.packageOf(d.file).files {
		for _, m := range f.methods {
			if m.receiver == d.name && m.node.Name.Name == found.method {
				declared = append(declared, m)
			}
		}
	}
	return declared
}

// faultOf returns the syntax error that keeps a type or its constants from being read, or nil.
func (c *codeReader) faultOf(t *goType) *finding.Finding {
	underlying := c.underlying(t)
	if underlying.isBroken() {
		return underlying.shape.Fault()
	}
	if t.decl == nil || underlying.kind != kindBasic {
		return nil
	}
	return c.packageOf(t.decl.file).faultWith("const", t.name)
}

// writtenByMethod is what a method writes for a value of t.
func (c *codeReader) writtenByMethod(t *goType, found marshaler) *shape.Shape {
	switch {
	case found.owner.hasDocumentedJSON():
		return found.owner.shape
	case found.method == "MarshalText":
		return shape.Plain(shape.String, t.at)
	}
	if b := c.bodyOf(found); b != nil && found.method == "MarshalJSON" {
		return c.readMarshaler(b, c.unreadMethod(t, found))
	}
	return c.unreadMethod(t, found)
}

// acceptedByMethod is what a method takes into a value of t.
func (c *codeReader) acceptedByMethod(t *goType, found marshaler) *shape.Shape {
	switch {
	case found.behindPointer || t.kind != kindDefined:
		// The pointer may be nil, and whether a struct with no name has the method depends on how it is reached.
		return c.unreadMethod(t, found)
	case found.owner.hasDocumentedJSON():
		return orNull(found.owner.shape, t.at)
	case found.method == "UnmarshalText":
		at, why := c.describeMethod(t, found)
		return orNull(shape.Guarded(shape.Plain(shape.String, t.at), at, why), t.at)
	}
	if b := c.bodyOf(found); b != nil && found.method == "UnmarshalJSON" {
		at, why := c.describeMethod(t, found)
		return cmp.Or(c.readUnmarshaler(b, at, why), c.unreadMethod(t, found))
	}
	return c.unreadMethod(t, found)
}

// bodyOf returns the body of a method, or nil if there is not just one.
func (c *codeReader) bodyOf(found marshaler) *body {
	declared := c.declarationsOf(found)
	if len(declared) != 1 || declared[0].node.Body == nil {
		return nil
	}
	return newBody(declared[0], found.owner)
}

// unreadMethod is the shape of a type whose method cannot be read.
func (c *codeReader) unreadMethod(t *goType, found marshaler) *shape.Shape {
	if d := found.owner.decl; d != nil {
		if fault := c.packageOf(d.file).faultWith(found.method, d.name); fault != nil {
			return shape.Broken(*fault)
		}
	}
	return shape.Unresolved(c.describeMethod(t, found))
}

// describeMethod says where a type's method is, and that the type has it.
func (c *codeReader) describeMethod(t *goType, found marshaler) (at shape.Place, why string) {
	at = t.at
	if declared := c.declarationsOf(found); declared != nil {
		at = declared[0].file.at(declared[0].node.Name)
	}
	if found.depth == 0 {
		return at, t.subject() + " has its own " + found.method
	}
	return at, t.subject() + " gets its " + found.method + " from " + found.owner.subject()
}
