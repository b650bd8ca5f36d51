package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"evidence/internal/finding"
)

// maxInstances stops a generic type that instantiates itself without end, such
// as type T[E any] struct { Next *T[[]E] }.
const maxInstances = 10_000

// namedType resolves T or p.T, with its type arguments if it has any.
func (r *reader) namedType(s *scope, name ast.Expr, arguments []ast.Expr) *goType {
	if declared := s.body.lookup(name); declared != nil {
		return r.localType(s.body, declared)
	}
	if ident, ok := name.(*ast.Ident); ok && s.params[ident.Name] != nil {
		return s.params[ident.Name]
	}
	d, undeclared := r.lookup(s.file, name)
	if d == nil {
		return r.intern(typeKey{origin: name}, undeclared)
	}

	var args []*goType
	for _, argument := range arguments {
		args = append(args, r.typeOf(s, argument))
	}
	return r.instantiate(d, args)
}

// lookup finds the declaration that a name in a file stands for. If there is no
// one declaration, it returns a type in its place: a built-in or an unknown one.
func (r *reader) lookup(f *file, name ast.Expr) (*decl, *goType) {
	switch name := name.(type) {
	case *ast.Ident:
		return r.lookupPlain(f, name)
	case *ast.SelectorExpr:
		return r.lookupQualified(f, name)
	}
	return nil, notFound(f, name, nil)
}

// lookupPlain looks for T in the file, in its package and in those that it
// imports with a dot. The language's own types come last, since a package may
// declare a string of its own.
func (r *reader) lookupPlain(f *file, name *ast.Ident) (*decl, *goType) {
	if d := f.byName[name.Name]; d != nil {
		return d, nil
	}

	packages := []*goPackage{r.packageOf(f)}
	for _, spec := range f.imports {
		if spec.alias != "." || !token.IsExported(name.Name) {
			continue
		}
		if pkg := r.importedPackage(f, spec.path); pkg != nil {
			packages = append(packages, pkg)
		}
	}
	for _, pkg := range packages {
		if decls := pkg.decls[name.Name]; decls != nil {
			return onlyDecl(decls, f, name)
		}
	}

	if t := predeclaredType(name.Name, f.at(name)); t != nil {
		return nil, t
	}
	return nil, notFound(f, name, packages)
}

// lookupQualified looks for p.T in the package that the file imports as p.
func (r *reader) lookupQualified(f *file, name *ast.SelectorExpr) (*decl, *goType) {
	qualifier, ok := name.X.(*ast.Ident)
	if !ok {
		return nil, unknownType(f.at(name), "it is not a type")
	}
	importPath, pkg := r.findImport(f, qualifier.Name)
	if importPath == "" {
		if fault := f.faultHiding("import"); fault != nil {
			return nil, brokenType(fault)
		}
	}

	if t := standardType(importPath, name.Sel.Name, f.at(name)); t != nil {
		return nil, t
	}
	if t := furtherStandardType(importPath, name.Sel.Name, f.at(name)); t != nil && r.forCode {
		return nil, t
	}
	if pkg == nil {
		return nil, notFound(f, name, nil)
	}
	if decls := pkg.decls[name.Sel.Name]; decls != nil {
		return onlyDecl(decls, f, name)
	}
	return nil, notFound(f, name, []*goPackage{pkg})
}

// onlyDecl is the result of a lookup that found a name in a package. With more
// than one declaration, the type depends on the build, and so it is unknown.
func onlyDecl(decls []*decl, f *file, name ast.Expr) (*decl, *goType) {
	if len(decls) == 1 {
		return decls[0], nil
	}
	const format = "%s is declared in both %s and %s"
	return nil, unknownType(f.at(name), format, baseName(name), decls[0].at.File, decls[1].at.File)
}

// notFound is the type for a name that none of the searched packages declares.
// It is broken if a syntax error may hide the declaration, and otherwise unknown.
func notFound(f *file, name ast.Expr, searched []*goPackage) *goType {
	for _, pkg := range searched {
		for _, member := range pkg.files {
			if fault := member.faultHiding(baseName(name)); fault != nil {
				return brokenType(fault)
			}
		}
	}

	why := "is not declared in the pinned files"
	if f.src.Pin.IsWorkTree() {
		why = "is not declared in the project"
	}
	return unknownType(f.at(name), "%s %s", types.ExprString(name), why)
}

// instantiate returns a declared type, with its arguments if it is generic. The
// same declaration and arguments always give the same goType.
func (r *reader) instantiate(d *decl, args []*goType) *goType {
	key := typeKey{origin: d}
	for _, arg := range args {
		key.args += fmt.Sprintf("%p ", arg)
	}
	if known, ok := r.types[key]; ok {
		return known
	}

	if d.isAlias() {
		// An alias is worked out at once. If it leads back to itself, it meets this.
		r.types[key] = circularType(d.name, d.at)
	}
	t := r.newInstance(d, args)
	r.types[key] = t
	return t
}

// newInstance makes the type that a declaration declares. For an alias, that is
// the type that it names.
func (r *reader) newInstance(d *decl, args []*goType) *goType {
	if d.fault != nil {
		return brokenType(d.fault)
	}
	if args != nil {
		r.instances++
		if r.instances > maxInstances {
			const format = "generic types come to more than the limit of %d instances"
			fault := finding.New(finding.LimitExceeded, format, maxInstances).From(d.at)
			return brokenType(&fault)
		}
	}

	s := &scope{file: d.file, params: bindParameters(d, args)}
	if d.isAlias() {
		return r.typeOf(s, d.spec.Type)
	}
	return &goType{
		kind:       kindDefined,
		at:         d.at,
		name:       d.name,
		node:       d.spec.Type,
		scope:      s,
		decl:       d,
		marshalers: r.packageOf(d.file).marshalers[d.name],
	}
}

// bindParameters pairs a declaration's type parameters with arguments, in order.
// A parameter with no argument is unknown, as when a generic type is a root.
func bindParameters(d *decl, args []*goType) map[string]*goType {
	params := map[string]*goType{}
	for i, name := range d.parameters() {
		if i < len(args) {
			params[name.Name] = args[i]
		} else {
			params[name.Name] = unknownType(d.file.at(name), "%s is a type parameter", name.Name)
		}
	}
	return params
}
