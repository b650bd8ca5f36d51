package draft

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/capture/redact"
	"evidence/internal/draft/guess"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// verdict is what the judge says of a plan.
type verdict struct {
	page     *page
	surface  *mapgen.Surface // nil if the text is no definition
	findings finding.List
}

// judge reads the plan's text back, as generate will.
func (d *drafter) judge() verdict {
	v := verdict{page: d.plan.page(nil)}
	definition, err := d.parse(v.page)
	if err != nil {
		v.findings = finding.Of(err, finding.InputInvalid)
		return v
	}
	result := d.Project.Judge(d.snapshot, definition)
	v.surface = result.Surfaces[0]
	v.findings = result.Findings
	return v
}

func (d *drafter) parse(p *page) (*adapter.Definition, error) {
	return adapter.Parse(d.Name, project.DefinitionPath(d.Name), p.text(), d.Project.Contract)
}

// settle changes the plan until the judge has nothing against it. Each round tries the mildest remedy that
// changes something. None is tried twice, so the rounds end. What is left is against the roots
// themselves, and comes back as warnings.
func (d *drafter) settle() finding.List {
	for {
		v := d.judge()
		changed := d.addWitnesses(v) || d.dropUnwitnessed(v) || d.dropExceptions(v) ||
			d.fillRequired(v) || d.doubtLines(v) || d.doubtHelpers()
		if !changed {
			for i, f := range v.findings {
				v.findings[i] = f.Rated(finding.Warning)
			}
			return v.findings
		}
	}
}

// outsideDraft is the errors among some findings, without the lines of a file that will not be written.
func outsideDraft(findings finding.List) error {
	var errors finding.List
	for _, f := range findings {
		if f.Severity == finding.Error {
			f.At = finding.Place{}
			errors = append(errors, f)
		}
	}
	return cmp.Or(errors.Err(), error(finding.New(finding.RootAbsent, "the roots give no shape to draft from")))
}

// dropExceptions takes out each exception whose witness fails, or that nothing needs any more.
func (d *drafter) dropExceptions(v verdict) (changed bool) {
	for _, f := range v.findings {
		for _, e := range d.plan.exceptions {
			if v.page.doubts[f.At.Line] == &e.fault {
				e.fault = f.Message
				changed = true
			}
		}
	}
	return changed
}

// doubtLines makes a comment of each proposal that has a finding, and gives that as the reason.
func (d *drafter) doubtLines(v verdict) (changed bool) {
	for _, f := range v.findings {
		doubt := v.page.doubts[f.At.Line]
		isRoute := doubt == &d.plan.route.doubt || doubt == &d.plan.eventsRoute.doubt
		mustStay := doubt == &d.plan.stream.doubt || isRoute && f.Severity != finding.Error
		if doubt != nil && *doubt == "" && !mustStay {
			*doubt = f.Message
			changed = true
		}
	}
	return changed
}

// doubtHelpers makes a comment of each binding that only serves one which is a comment.
func (d *drafter) doubtHelpers() (changed bool) {
	for _, binding := range d.plan.events {
		if binding.IsLive() && binding.Serves != nil && !binding.Serves.IsLive() {
			binding.Doubt = "it only goes with another binding, which is unsure"
			changed = true
		}
	}
	return changed
}

// fillRequired sets a constant that upstream requires of what the adapter writes. A client's must be
// upstream's own default. A server has to make up much, so any valid value stands in there.
func (d *drafter) fillRequired(v verdict) (changed bool) {
	for _, f := range v.findings {
		path, err := eventmap.ParsePath(f.Wire)
		if f.Rule != finding.RequiredUnsent || err != nil {
			continue
		}
		binding, selected := d.bindingAt(v, f.At.Line)
		isSet := func(c *guess.Constant) bool { return shape.SamePath(c.Path, path) }
		if binding == nil || slices.ContainsFunc(binding.Set, isSet) {
			continue
		}
		if constant := requiredConstant(selected, path, d.Role == eventmap.Server); constant != nil {
			binding.Set = append(binding.Set, constant)
			changed = true
		}
	}
	return changed
}

// bindingAt is the request or the event that a line is in, with the shape that it selects.
func (d *drafter) bindingAt(v verdict, line int) (*guess.Binding, *shape.Shape) {
	doubt := v.page.doubts[line]
	if request := d.plan.request; request != nil && doubt == &request.Doubt {
		return request, d.requests.Shape
	}
	live := slices.DeleteFunc(slices.Clone(d.plan.events), func(b *guess.Binding) bool { return !b.IsLive() })
	for i, binding := range live {
		if doubt == &binding.Doubt {
			return binding, v.surface.Variants[i]
		}
	}
	return nil, nil
}

func requiredConstant(selected *shape.Shape, path eventmap.Path, mayMakeUp bool) *guess.Constant {
	for _, holder := range shape.Lookup(selected, path[:len(path)-1]).Shape.Objects() {
		field, isDeclared := holder.Field(path[len(path)-1].Key)
		constants, isClosed := field.Shape.Constants()
		switch {
		case !isDeclared, redact.IsCredential(field.Name):
		case isClosed && len(constants) == 1:
			return &guess.Constant{Path: path, Value: constants[0].V}
		case field.Default != nil && field.Default.V != nil:
			return &guess.Constant{Path: path, Value: field.Default.V, Basis: "it is required, and this is its default"}
		case mayMakeUp && field.Shape.Nullable():
			return &guess.Constant{Path: path, Basis: "it is required, and may be null"}
		case mayMakeUp:
			for sample := range (shape.Judge{}).Sampler().Samples(field.Shape) {
				return &guess.Constant{Path: path, Value: sample, Basis: "it is required, and this is only an example"}
			}
		}
	}
	return nil
}
