package python

import "slices"

// The cells of a row in a table of routes. More may follow.
const (
	methodCell = iota
	pathCell
	handlerCell
)

// rowRegistration reads a tuple that may be a row in a server's own table of routes:
//
//	ROUTES = [("POST", "/runs", create_run)]
//	for method, path, handler in ROUTES:
//	    app.router.add_route(method, path, handler)
//
// The row alone is enough for a route. The loop, if it can be found, tells which router gets it.
func (r *reader) rowRegistration(row *node) registration {
	cells := row.Parts()
	if len(cells) <= handlerCell || !r.isInTable(row) || !r.mayBeHandler(cells[handlerCell]) {
		return registration{}
	}

	reg := registration{at: row, methods: r.methodsIn(cells[methodCell]), path: cells[pathCell]}
	for _, table := range r.usesOfTable(row) {
		if r.isIterated(table) {
			r.readTableLoop(&reg, r.parent(table))
		}
	}
	return reg
}

// isInTable reports whether a row is an item of a literal, or is appended to a list.
func (r *reader) isInTable(row *node) bool {
	return isOneOf(r.parent(row), "list", "tuple", "set") || r.isAppended(row)
}

func (r *reader) isAppended(row *node) bool {
	_, method := splitMethodCall(r.grandparent(row))
	return method == "append" && r.parent(row).Is("argument_list")
}

// mayBeHandler reports whether a cell may hold a function. One with a known value is data.
func (r *reader) mayBeHandler(cell *node) bool {
	if !isOneOf(cell, "identifier", "attribute", "lambda", "call") {
		return false
	}
	for _, a := range r.valueOf(cell) {
		if !a.Untyped() {
			return false
		}
	}
	return true
}

// usesOfTable returns the expressions that may stand for the table that holds a row.
func (r *reader) usesOfTable(row *node) []*node {
	if !r.isAppended(row) {
		return r.usesOfValue(r.parent(row))
	}

	list, _ := splitMethodCall(r.grandparent(row))
	if !list.Is("identifier") {
		return nil
	}
	var uses []*node
	for _, b := range r.reachingBindings(list) {
		uses = append(uses, r.uses(b)...)
	}
	return uses
}

// usesOfValue returns the uses of the variable that an expression is assigned to, or else the expression itself.
func (r *reader) usesOfValue(n *node) []*node {
	if variable := r.storedIn(n); variable != nil {
		return r.uses(variable)
	}
	return []*node{n}
}

// readTableLoop looks at what a loop over a table does with each row's path. If
// it passes the path on as it is, the receiver of that call is the router.
func (r *reader) readTableLoop(reg *registration, loop *node) {
	path := r.loopVariable(loop, pathCell)
	if path == nil {
		return
	}

	uses := r.uses(path)
	passed := slices.IndexFunc(uses, func(use *node) bool {
		return isOneOf(r.parent(use), "argument_list", "keyword_argument")
	})
	switch {
	case passed >= 0:
		receiver, _ := splitMethodCall(r.callGiven(uses[passed]))
		reg.router = r.traceRouter(receiver)
	case len(uses) > 0:
		reg.doubt = "the loop over its table changes the path"
	}
}

// applicationGiven returns the aiohttp application whose add_routes is given a
// route, the list that holds it, or a RouteTableDef. It returns nil if there is none.
func (r *reader) applicationGiven(routes *node) *node {
	if parent := r.parent(routes); isOneOf(parent, "list", "tuple") {
		routes = parent
	}

	for _, use := range r.usesOfValue(routes) {
		receiver, method := splitMethodCall(r.callGiven(use))
		if method != "add_routes" {
			continue
		}
		if application := r.traceRouter(receiver); application != nil {
			return application
		}
	}
	return nil
}

// callGiven returns the call that has an argument, by position or by keyword.
func (r *reader) callGiven(argument *node) *node {
	if r.parent(argument).Is("keyword_argument") {
		argument = r.parent(argument)
	}
	return r.grandparent(argument)
}
