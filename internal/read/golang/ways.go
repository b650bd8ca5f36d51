package golang

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"evidence/internal/shape"
)

// Past these limits a method is not read.
const (
	maxWays    = 256
	maxMembers = 64 // of a set
)

// set is some of a walker's tests or variables, as one bit for each.
type set uint64

func member(index int) set { return 1 << index }

// way is one way through an UnmarshalJSON, as far as some statement.
type way struct {
	passed, failed set // tests
	isNil, isSet   set // variables, of which those that hold errors matter
}

// walker follows each way through an UnmarshalJSON. Where it does not understand a condition, it goes both ways.
type walker struct {
	*codeReader
	body      *body
	input     *local
	tests     []test
	variables []*local

	accepting []set // for each way that may return nil, the tests that it has passed
	refusing  []set // for each way that may return an error, the tests that it has failed
	isLost    bool  // the method is past a limit
}

// newWalker returns nil for a method that cannot be followed.
func newWalker(c *codeReader, b *body) *walker {
	input := c.inputOf(b)
	if input == nil || b.hasJumps() || b.node.Type.Results.NumFields() != 1 {
		return nil
	}
	return &walker{codeReader: c, body: b, input: input}
}

// block follows some ways through statements, and returns those that come out at the end.
func (w *walker) block(statements []ast.Stmt, ways []way) []way {
	for _, statement := range statements {
		ways = w.limited(w.statement(statement, ways))
	}
	return ways
}

// limited drops the ways that are the same as another, and gives up if too many are left.
func (w *walker) limited(ways []way) []way {
	var distinct []way
	for _, next := range ways {
		distinct = appendNew(distinct, next)
	}
	if len(distinct) > maxWays {
		w.isLost = true
		return nil
	}
	return distinct
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (w *walker) statement(statement ast.Stmt, ways []way) []way {
	switch node := statement.(type) {
	case nil:
		return ways
	case *ast.BlockStmt:
		return w.block(node.List, ways)
	case *ast.IfStmt:
		holds, fails := w.condition(node.Cond, w.statement(node.Init, ways))
		return slices.Concat(w.block(node.Body.List, holds), w.statement(node.Else, fails))
	case *ast.SwitchStmt:
		if !hasBranch(node) {
			return w.cases(node, w.statement(node.Init, ways))
		}
	case *ast.AssignStmt:
		if len(node.Lhs) == 1 && is[*ast.Ident](node.Lhs[0]) {
			isNil, isSet := w.errorOf(node.Rhs[0], ways)
			return w.assigned(node.Lhs[0], isNil, isSet)
		}
	case *ast.ReturnStmt:
		w.returned(node, ways)
		return nil
	}
	return w.skipped(statement, ways)
}

// hasBranch reports whether a statement has a break, a fallthrough or the like.
func hasBranch(statement ast.Stmt) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(statement)), is[*ast.BranchStmt])
}

// cases follows some ways through a switch.
func (w *walker) cases(node *ast.SwitchStmt, ways []way) []way {
	var after []way
	var otherwise []ast.Stmt
	for _, clause := range node.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			otherwise = clause.Body
		}
		for _, expr := range clause.List {
			var holds []way
			if node.Tag == nil {
				holds, ways = w.condition(expr, ways)
			} else {
				holds, ways = w.comparison(node.Tag, expr, ways)
			}
			after = append(after, w.block(clause.Body, holds)...)
		}
	}
	return append(after, w.block(otherwise, ways)...)
}

// skipped passes over a statement that is not followed, such as a loop. It may change any variable
// that it mentions, and it may leave by any of its return statements or by a panic.
func (w *walker) skipped(statement ast.Stmt, ways []way) []way {
	ways = slices.Clone(ways)
	for node := range ast.Preorder(statement) {
		mentioned := w.variableOf(node)
		for i := range ways {
			ways[i].isNil &^= mentioned
			ways[i].isSet &^= mentioned
		}
		if call, ok := node.(*ast.CallExpr); ok && w.body.isPredeclared(call.Fun, "panic") {
			w.ended(nil, ways)
		}
	}
	for _, inner := range returnsIn(statement) {
		w.returned(inner, ways)
	}
	return ways
}

func (w *walker) returned(statement *ast.ReturnStmt, ways []way) {
	named := w.body.node.Type.Results.List[0].Names
	switch {
	case len(statement.Results) > 0:
		w.ended(w.errorOf(statement.Results[0], ways))
	case named != nil:
		w.ended(w.errorOf(named[0], ways))
	}
}

// ended notes ways that return nil, and ways that return an error.
func (w *walker) ended(accepts, refuses []way) {
	for _, ending := range accepts {
		w.accepting = appendNew(w.accepting, ending.passed)
	}
	for _, ending := range refuses {
		w.refusing = appendNew(w.refusing, ending.failed)
	}
}

// errorName matches the name of a variable that holds an error for good, as in ErrEmpty.
var errorName = regexp.MustCompile(`^[Ee]rr\p{Lu}`)

// errorOf splits some ways into those on which an error is nil, and those on which it is not.
func (w *walker) errorOf(expr ast.Expr, ways []way) (isNil, isSet []way) {
	expr = ast.Unparen(expr)
	if w.body.isPredeclared(expr, "nil") {
		return ways, nil
	}
	if w.isNewError(expr) {
		return nil, ways
	}
	if passes := w.decodedBy(expr); passes != nil {
		return w.tested(test{node: expr, shape: passes}, ways)
	}

	variable := w.variableOf(expr)
	for _, next := range ways {
		if next.isSet&variable == 0 {
			isNil = append(isNil, next.knowing(variable, 0))
		}
		if next.isNil&variable == 0 {
			isSet = append(isSet, next.knowing(0, variable))
		}
	}
	return isNil, isSet
}

// isNewError reports whether an expression is an error that cannot be nil.
func (w *walker) isNewError(expr ast.Expr) bool {
	switch node := expr.(type) {
	case *ast.CallExpr:
		callee := w.calleeOf(w.body, node)
		return callee == "errors.New" || callee == "fmt.Errorf"
	case *ast.Ident:
		return w.body.lookup(node) == nil && errorName.MatchString(node.Name)
	case *ast.UnaryExpr:
		return node.Op == token.AND
	}
	return false
}

// knowing is the way on which some variables are nil and others are not.
func (before way) knowing(isNil, isSet set) way {
	after := before
	after.isNil = before.isNil&^isSet | isNil
	after.isSet = before.isSet&^isNil | isSet
	return after
}

// assigned joins the ways on which a variable is given nil with those on which it is given something else.
func (w *walker) assigned(name ast.Expr, isNil, isSet []way) []way {
	variable := w.variableOf(name)
	var ways []way
	for _, next := range isNil {
		ways = append(ways, next.knowing(variable, 0))
	}
	for _, next := range isSet {
		ways = append(ways, next.knowing(0, variable))
	}
	return ways
}

// variableOf is the set of the one variable that a node names. It is empty for any other node, for a
// variable that can change unseen, and for one that is neither returned nor compared.
func (w *walker) variableOf(node ast.Node) set {
	l := w.body.lookup(node)
	if l == nil {
		return 0
	}
	changesUnseen := func(u use) bool { return u.isAddressed() || slices.ContainsFunc(u, is[*ast.FuncLit]) }
	matters := func(u use) bool { return is[*ast.ReturnStmt](u.up().node()) || is[*ast.BinaryExpr](u.up().node()) }
	if slices.ContainsFunc(l.uses, changesUnseen) || !l.isParameter && !slices.ContainsFunc(l.uses, matters) {
		return 0
	}

	w.variables = appendNew(w.variables, l)
	w.isLost = w.isLost || len(w.variables) > maxMembers
	return member(slices.Index(w.variables, l))
}

// tested splits some ways into those that pass a test and those that fail it.
func (w *walker) tested(t test, ways []way) (passes, fails []way) {
	index := slices.IndexFunc(w.tests, func(other test) bool { return other.node == t.node })
	if index < 0 {
		index = len(w.tests)
		w.tests = append(w.tests, t)
	}
	w.isLost = w.isLost || len(w.tests) > maxMembers

	for _, next := range ways {
		passing := next
		passing.passed |= member(index)
		passes = append(passes, passing)

		failing := next
		failing.failed |= member(index)
		fails = append(fails, failing)
	}
	return passes, fails
}

// condition splits some ways into those on which a condition may hold, and those on which it may not.
func (w *walker) condition(expr ast.Expr, ways []way) (holds, fails []way) {
	ways = w.limited(ways)
	switch node := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		if node.Op == token.NOT {
			fails, holds = w.condition(node.X, ways)
			return holds, fails
		}
	case *ast.CallExpr:
		return w.testedIfKnown(node, w.equalBytes(node), ways)
	case *ast.BinaryExpr:
		return w.binaryCondition(node, ways)
	}
	return ways, ways
}

func (w *walker) binaryCondition(node *ast.BinaryExpr, ways []way) (holds, fails []way) {
	switch node.Op {
	case token.LAND:
		leftHolds, leftFails := w.condition(node.X, ways)
		holds, fails = w.condition(node.Y, leftHolds)
		return holds, slices.Concat(leftFails, fails)
	case token.LOR:
		leftHolds, leftFails := w.condition(node.X, ways)
		holds, fails = w.condition(node.Y, leftFails)
		return slices.Concat(leftHolds, holds), fails
	case token.EQL:
		return w.comparison(node.X, node.Y, ways)
	case token.NEQ:
		fails, holds = w.comparison(node.X, node.Y, ways)
		return holds, fails
	case token.GTR:
		if w.isAppliedToInput("len", node.X) && spelling(node.Y) == "0" {
			return ways, nil
		}
	}
	return ways, ways
}

// comparison is [walker.condition] for left == right.
func (w *walker) comparison(left, right ast.Expr, ways []way) (holds, fails []way) {
	switch {
	case w.body.isPredeclared(right, "nil"):
		return w.errorOf(left, ways)
	case w.isAppliedToInput("len", left) && spelling(right) == "0":
		return nil, ways // JSON is never empty
	}
	return w.testedIfKnown(right, w.equalTo(left, right), ways)
}

// testedIfKnown is [walker.tested], but goes both ways if it is not known what passes.
func (w *walker) testedIfKnown(node ast.Node, passes *shape.Shape, ways []way) (holds, fails []way) {
	if passes == nil {
		return ways, ways
	}
	return w.tested(test{node: node, shape: passes}, ways)
}
