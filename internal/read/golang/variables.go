package golang

import (
	"go/ast"
	"go/token"
	"maps"
)

// variable is what is known of a variable when encoding/json gets it.
//
// It starts as its first value. Each use that may come before the call then takes away
// what that use may have changed. Branches are not followed, so this holds on any of them:
//
//	aux := wire{Type: "text", Kind: "a"}
//	if t.Big { aux.Kind = "b" }
//	return json.Marshal(aux)
//
// Type is "text", and Kind is some string. After fill(&aux), only the type of aux would be known.
func (e evaluator) variable(l *local) value {
	if l == nil {
		return value{}
	}
	if known, ok := e.variables[l]; ok {
		return known
	}

	v := e.firstValue(l)
	e.variables[l] = forgotten(v) // a use that mentions the variable again meets this
	for _, u := range l.uses {
		if v.typ != nil && u.mayPrecede(e.call) && !e.isHandedOver(u) {
			v = e.afterUse(l, v, u)
		}
	}
	e.variables[l] = v
	return v
}

func (e evaluator) firstValue(l *local) value {
	switch {
	case l == e.body.receiver && is[*ast.StarExpr](ast.Unparen(l.typeExpr)):
		return addressOf(value{typ: e.body.owner})
	case l.typeExpr != nil && l.init != nil:
		return e.converted(l.init, e.typeOf(e.body.scope, l.typeExpr))
	case l.typeExpr != nil:
		return value{typ: e.typeOf(e.body.scope, l.typeExpr), at: e.at(l.name), isZero: l.startsZero}
	case l.init != nil:
		v := e.valueOf(l.init)
		v.isUntyped = false
		return v
	}
	return value{}
}

// forgotten is a value of which only the type is still known.
func forgotten(v value) value {
	return value{typ: v.typ, isChanged: true}
}

// touched is a value whose inside may have changed. A pointer that was set still is.
func (e evaluator) touched(v value) value {
	after := forgotten(v)
	after.isSet = v.isSet && e.kindOf(v) == kindPointer
	return after
}

// isHandedOver reports whether a use only gives the variable to encoding/json, as x, &x or (*T)(x).
// Marshal changes nothing. Unmarshal does, but not what the same method accepts.
func (e evaluator) isHandedOver(u use) bool {
	for u = u.up(); ; u = u.up() {
		call, isCall := u.node().(*ast.CallExpr)
		switch {
		case is[*ast.UnaryExpr](u.node()) || is[*ast.StarExpr](u.node()):
		case !isCall:
			return false
		case e.calleeOf(e.body, call) == e.calleeOf(e.body, e.call):
			return true
		case e.typeOf(e.body.scope, call.Fun).withoutPointer().kind == kindUnknown:
			return false // it is no conversion
		}
	}
}

// afterUse is what is still known of a variable after a use.
func (e evaluator) afterUse(l *local, v value, u use) value {
	switch parent := u.up().node().(type) {
	case *ast.SelectorExpr:
		return e.afterSelector(v, u.up(), parent.Sel.Name)
	case *ast.IndexExpr:
		if v.object != nil {
			return e.afterIndex(v, u.up())
		}
	}

	switch {
	case u.isAssigned():
		return forgotten(v)
	case l.isParameter && !u.up().isAssignedThrough():
		return v // nothing is known of it that a copy or a pointer could undo
	case u.isAddressed():
		return forgotten(v)
	}
	return e.touched(v)
}

// isAssignedThrough reports whether the last node is the *p of *p = x.
func (u use) isAssignedThrough() bool {
	return is[*ast.StarExpr](u.node()) && u.isAssigned()
}

// afterSelector is what is still known of a struct, or of a pointer to one, after a use of v.name.
func (e evaluator) afterSelector(v value, u use, name string) value {
	if v.typ.kind == kindPointer && v.inner != nil {
		inner := e.afterSelector(*v.inner, u, name)
		v.inner = &inner
		return v
	}

	isWritten := u.isAssigned() || u.isAddressed()
	_, isField := e.fieldNamed(v.typ, name)
	readsField := isField && !isWritten
	isSpelledOut := e.kindOf(v) == kindStruct && (v.fields != nil || v.isZero)
	switch {
	case readsField && v.isOnlyTyped():
		return v
	case !isSpelledOut || !isField && v.typ.decl != nil: // it may be a method, which can change anything
		return e.touched(v)
	}

	fields := map[string]value{}
	maps.Copy(fields, v.fields)
	for _, f := range e.allFieldsOf(e.underlying(v.typ)) {
		switch {
		case f.name == name && isWritten:
			fields[f.name] = forgotten(v.field(f))
		case f.name == name, !isField && f.embedded:
			fields[f.name] = e.touched(v.field(f))
		}
	}
	return value{typ: v.typ, at: v.at, fields: fields}
}

// afterIndex is what is known of the literal of a map after a use of m[key].
func (e evaluator) afterIndex(m value, u use) value {
	statement, ok := u.up().node().(*ast.AssignStmt)
	isPlainAssignment := ok && statement.Tok == token.ASSIGN && len(statement.Lhs) == 1
	if !isPlainAssignment || !u.isAssigned() {
		return forgotten(m)
	}
	m.object = e.withEntry(m, u.node().(*ast.IndexExpr).Index, statement.Rhs[0], false)
	return m
}
