package golang

import (
	"go/ast"
	"go/token"
	"slices"
)

// body is a method, with the names that it declares.
type body struct {
	node     *ast.FuncDecl
	owner    *goType // the type whose method it is
	scope    *scope
	receiver *local // nil if it has no name
	locals   map[string][]*local
}

// local is a name that a method declares.
type local struct {
	name  *ast.Ident
	block ast.Node  // it is known to the end of this,
	from  token.Pos // starting here
	uses  []use

	typeSpec *ast.TypeSpec // of a type
	typ      *goType       // what that declares, once it is worked out
	constant *constDecl    // of a constant

	// These describe a variable.
	typeExpr    ast.Expr // nil if it is not written out
	init        ast.Expr // its first value, or the call whose first result that is
	startsZero  bool
	isParameter bool // or the receiver
}

// use is the way down to one mention of a name: the method first, and the name last.
type use []ast.Node

// node is the last node.
func (u use) node() ast.Node { return u[len(u)-1] }

// up is the way to the node around the last one, past any parentheses.
func (u use) up() use {
	u = u[:len(u)-1]
	for is[*ast.ParenExpr](u.node()) {
		u = u[:len(u)-1]
	}
	return u
}

// isAssigned reports whether the last node is given a new value.
func (u use) isAssigned() bool {
	switch parent := u.up().node().(type) {
	case *ast.AssignStmt:
		return u.node().Pos() < parent.TokPos
	case *ast.RangeStmt:
		return u.node().Pos() < parent.TokPos
	}
	return is[*ast.IncDecStmt](u.up().node())
}

// isAddressed reports whether the address of the last node is taken.
func (u use) isAddressed() bool {
	parent, ok := u.up().node().(*ast.UnaryExpr)
	return ok && parent.Op == token.AND
}

// mayPrecede reports whether the use may run before a call does.
func (u use) mayPrecede(call *ast.CallExpr) bool {
	repeatsCall := func(node ast.Node) bool {
		isLoop := is[*ast.ForStmt](node) || is[*ast.RangeStmt](node)
		return isLoop && node.Pos() < call.Pos()
	}
	return u.node().Pos() < call.End() || slices.ContainsFunc(u, repeatsCall)
}

func is[T ast.Node](node ast.Node) bool {
	_, ok := node.(T)
	return ok
}

// newBody resolves the names of one of a type's methods.
func newBody(m *method, owner *goType) *body {
	b := &body{node: m.node, owner: owner, locals: map[string][]*local{}}
	b.scope = &scope{file: m.file, params: receiverParameters(m, owner), body: b}

	ast.PreorderStack(m.node, nil, func(node ast.Node, around []ast.Node) bool {
		b.declareIn(node, around)
		return true
	})
	ast.PreorderStack(m.node.Body, []ast.Node{m.node}, func(node ast.Node, around []ast.Node) bool {
		if l := b.lookup(node); l != nil && l.name != node && !isMemberName(node, around[len(around)-1]) {
			l.uses = append(l.uses, append(slices.Clone(around), node))
		}
		return true
	})

	if names := m.node.Recv.List[0].Names; names != nil {
		b.receiver = b.locals[names[0].Name][0]
	}
	return b
}

// receiverParameters binds the names that a method has for its type's parameters, such as the E of (p Page[E]).
func receiverParameters(m *method, owner *goType) map[string]*goType {
	var names, declared []string
	ast.Inspect(m.node.Recv.List[0].Type, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && ident.Name != m.receiver {
			names = append(names, ident.Name)
		}
		return true
	})
	for _, name := range owner.decl.parameters() {
		declared = append(declared, name.Name)
	}

	params := map[string]*goType{}
	for i := range min(len(names), len(declared)) {
		params[names[i]] = owner.scope.params[declared[i]]
	}
	return params
}

// isMemberName reports whether a name is that of a field or a method, whatever else it may mean.
func isMemberName(name, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		return parent.Sel == name
	case *ast.KeyValueExpr:
		return parent.Key == name
	}
	return is[*ast.Field](parent)
}

// declareIn notes the names that a node declares.
func (b *body) declareIn(node ast.Node, around []ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		b.declareParameters(node.Body, node.Recv, node.Type.Params, node.Type.Results)
	case *ast.FuncLit:
		b.declareParameters(node.Body, node.Type.Params, node.Type.Results)
	case *ast.GenDecl:
		b.declareGroup(node, innermostBlock(around))
	case *ast.AssignStmt:
		if node.Tok == token.DEFINE {
			b.declareVariables(node.Lhs, node.Rhs, local{block: innermostBlock(around), from: node.End()})
		}
	case *ast.RangeStmt:
		if node.Tok == token.DEFINE {
			b.declareVariables([]ast.Expr{node.Key, node.Value}, nil, local{block: node, from: node.Body.Pos()})
		}
	}
}

func innermostBlock(around []ast.Node) ast.Node {
	for _, node := range slices.Backward(around) {
		switch node.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt,
			*ast.CaseClause, *ast.CommClause:
			return node
		}
	}
	return around[0]
}

func (b *body) declareParameters(block *ast.BlockStmt, lists ...*ast.FieldList) {
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				b.declare(local{name: name, block: block, from: block.Pos(), typeExpr: field.Type, isParameter: true})
			}
		}
	}
}

func (b *body) declareGroup(group *ast.GenDecl, block ast.Node) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			b.declare(local{name: spec.Name, block: block, from: spec.Pos(), typeSpec: spec})
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, name := range spec.Names {
				names = append(names, name)
			}
			startsZero := spec.Values == nil
			shared := local{block: block, from: spec.End(), typeExpr: spec.Type, startsZero: startsZero}
			b.declareVariables(names, spec.Values, shared)
		}
	}
	if group.Tok != token.CONST {
		return
	}
	for _, d := range b.scope.file.constantsIn(group) {
		namesakes := b.locals[d.name]
		namesakes[len(namesakes)-1].constant = d
	}
}

// declareVariables notes the names on the left of := or in a var. They have what shared has in common.
func (b *body) declareVariables(names, values []ast.Expr, shared local) {
	for i, name := range names {
		l := shared
		l.name, _ = name.(*ast.Ident)
		if i < len(values) {
			l.init = values[i]
		}
		if l.name != nil {
			b.declare(l)
		}
	}
}

// declare adds a name. If its block has it already, := only assigns to it.
func (b *body) declare(l local) {
	namesakes := b.locals[l.name.Name]
	if !slices.ContainsFunc(namesakes, func(other *local) bool { return other.block == l.block }) {
		b.locals[l.name.Name] = append(namesakes, &l)
	}
}

// lookup finds what the method declares under a name, where that stands. It is nil for anything else.
func (b *body) lookup(node ast.Node) *local {
	ident, ok := node.(*ast.Ident)
	if b == nil || !ok {
		return nil
	}
	for _, l := range slices.Backward(b.locals[ident.Name]) {
		isInScope := l.from <= ident.Pos() && ident.Pos() < l.block.End()
		if l.name == ident || isInScope {
			return l
		}
	}
	return nil
}

// isPredeclared reports whether an expression is one of the language's own names, such as nil or len.
func (b *body) isPredeclared(expr ast.Expr, name string) bool {
	ident, ok := ast.Unparen(expr).(*ast.Ident)
	return ok && ident.Name == name && b.lookup(ident) == nil
}

// hasJumps reports whether the method has a goto, or a defer that may change its results.
func (b *body) hasJumps() bool {
	results := b.node.Type.Results
	hasNamedResults := results.NumFields() > 0 && results.List[0].Names != nil
	for node := range ast.Preorder(b.node.Body) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return true
		}
		if hasNamedResults && is[*ast.DeferStmt](node) {
			return true
		}
	}
	return false
}

// returnsIn lists the return statements in a part of a method, but not those of a function inside it.
func returnsIn(part ast.Node) []*ast.ReturnStmt {
	var found []*ast.ReturnStmt
	ast.Inspect(part, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			found = append(found, statement)
		}
		return !is[*ast.FuncLit](node)
	})
	return found
}

// localType is the type that a name stands for inside a method. For people, it goes by the name of the method's type.
func (r *reader) localType(b *body, l *local) *goType {
	at := b.scope.file.at(l.name)
	switch {
	case l.typ != nil:
	case l.typeSpec == nil || l.typeSpec.TypeParams != nil:
		l.typ = unknownType(at, "%s is no plain type", l.name.Name)
	case l.typeSpec.Assign.IsValid():
		l.typ = circularType(l.name.Name, at) // an alias that leads back to itself meets this
		l.typ = r.typeOf(b.scope, l.typeSpec.Type)
	default:
		l.typ = &goType{kind: kindDefined, at: at, name: b.owner.name, node: l.typeSpec.Type, scope: b.scope}
	}
	return l.typ
}

// callOf returns an expression if it is a call of an imported function, such as "encoding/json.Marshal".
func (r *reader) callOf(b *body, node ast.Node, function string, arguments int) *ast.CallExpr {
	call, ok := node.(*ast.CallExpr)
	if ok && len(call.Args) == arguments && r.calleeOf(b, call) == function {
		return call
	}
	return nil
}

// calleeOf names the imported function that is called, or is "".
func (r *reader) calleeOf(b *body, call *ast.CallExpr) string {
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !is[*ast.Ident](function.X) || b.lookup(function.X) != nil {
		return ""
	}
	importPath, _ := r.findImport(b.scope.file, baseName(function.X))
	return importPath + "." + function.Sel.Name
}
