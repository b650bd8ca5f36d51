package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// mapped is {[K in Keys]: T}. Over keyof X it keeps what is optional in X, and
// where X is a parameter it applies to each of X's variants.
func (r *reader) mapped(signature, clause *syntax.Node, e *env) *term {
	at := e.at(signature)
	annotation, keys := signature.Get("type"), clause.Get("type")
	if clause.Find("as") != nil || annotation == nil {
		return unsure(at, "it is a mapped type that renames its keys")
	}
	over := func(e *env, from *term) *term {
		return record(r.typeAt(keys, e), at, func(key *variant) *term {
			t := r.typeAt(part(annotation, 0), e.with(clause.Get("name").Str(), key))
			if annotation.Is("omitting_type_annotation") {
				return t.without(at, undefined)
			}
			return later(at, func() *term {
				if !annotation.Is("type_annotation") || from != nil && lookup(from, of(key), at).optional() {
					return t.or(undefined, at)
				}
				return t
			})
		})
	}
	if !keys.Is("index_type_query") {
		return over(e, nil)
	}
	subject := part(keys, 0)
	from := r.typeAt(subject, e)
	if e.parameter(subject.Str()) == nil {
		return over(e, from)
	}
	return from.each(at, func(v *variant) *term {
		switch v.Type {
		case shape.Object:
			return over(e.with(subject.Text, v), of(v))
		case shape.Array:
			return unsure(at, "it is a mapped type over an array")
		}
		return of(v)
	})
}

// conditional is A extends B ? X : Y, where the answer is certain. Where A is a
// parameter, it is asked of each of its variants.
func (r *reader) conditional(n *syntax.Node, e *env) *term {
	at, left := e.at(n), n.Get("left")
	if infers(n.Get("right")) {
		return unsure(at, "it is a conditional type that infers")
	}
	choose := func(e *env) *term {
		subject, bound := r.typeAt(left, e), r.typeAt(n.Get("right"), e)
		switch allFit(subject, bound, fitDepth) {
		case yes:
			return r.typeAt(n.Get("consequence"), e)
		case no:
			return r.typeAt(n.Get("alternative"), e)
		}
		if v := union(at, subject, bound).doubt(); v != nil {
			return of(v)
		}
		return unsure(at, "its condition cannot be worked out")
	}
	subject := e.parameter(left.Str())
	if subject == nil {
		return choose(e)
	}
	return subject.each(at, func(v *variant) *term { return choose(e.with(left.Text, v)) })
}

func infers(n *syntax.Node) bool {
	return n.Is("infer_type") || slices.ContainsFunc(n.Parts(), infers)
}
