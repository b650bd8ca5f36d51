package review

import (
	"cmp"

	"evidence/internal/adapter"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// claimKey finds the claims that a statement makes. A line is not enough, since
// one line may hold several, and a YAML anchor may bring it into several bindings.
type claimKey struct {
	binding *adapter.Binding // nil outside one
	span    *adapter.Span    // nil outside one
	isTest  bool
	at      finding.Place
	wire    string
}

func (s *surface) indexClaims(checked []*code.Result) {
	s.claims = map[claimKey][]*mapgen.Claim{}
	s.witnesses = map[*adapter.Exception]finding.Place{}
	for _, claim := range s.judged.Claims {
		key := claimKey{binding: claim.Binding, span: claim.Span, at: claim.At, wire: claim.Wire}
		key.isTest = claim.Kind == mapgen.KindWhen
		s.claims[key] = append(s.claims[key], claim)
		for _, witnessed := range claim.Witnesses {
			s.witnesses[witnessed.Exception] = witnessed.Upstream
		}
	}

	for _, result := range checked {
		for _, field := range result.Fields {
			if field.Witnessed != nil {
				s.witnesses[field.Witnessed.Exception] = field.Witnessed.Upstream
			}
		}
	}
}

// claiming gives a statement the claims that it makes on some paths. The owner says whose they are.
func (s *surface) claiming(said statement, owner claimKey, refs ...adapter.Ref) statement {
	for _, ref := range refs {
		owner.at = ref.At
		owner.wire = ref.String()
		said = s.withClaims(said, owner)
	}
	return said
}

func (s *surface) withClaims(said statement, key claimKey) statement {
	said.at = cmp.Or(said.at, key.at)
	for _, claim := range s.claims[key] {
		said.claims = append(said.claims, claim)
		for _, cited := range s.judged.Citations(claim) {
			said.upstream = cmp.Or(said.upstream, cited.At)
		}
	}
	return said
}
