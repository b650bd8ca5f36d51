// Package code holds the wire types in the user's own source to upstream's shapes. It does no I/O.
//
// Each of the user's types is walked beside upstream's shape in two ways:
//
//   - declarations.go goes by what the type declares, from the top down, and asks whether upstream
//     has it too. It leaves what upstream lacks to absent.go, with guess.go and shared.go. It
//     leaves what only matters for a type that is written to writes.go, and what cannot be told to partial.go.
//   - refusals.go goes by what upstream allows, and asks whether the type's decoder takes it.
//     readers.go picks the types for each variant, examples.go builds the message that
//     shows each refusal, and strict.go words it.
//
// Both pair variants by variants.go. They find the places and the words, and leave every verdict
// on a value to [shape.Judge]. types.go loads the types, fields.go lists what they
// use of upstream's, faults.go builds each finding, and fold.go orders and folds them.
package code

import (
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Source gives the user's types.
type Source interface {
	// WireType resolves a name in a file of the project.
	WireType(file, name string, use source.Use) (source.WireType, error)
	// ReadFaults lists the files that were needed, and that are there but cannot be read.
	ReadFaults() finding.List
}

// Upstream gives what the pins declare beyond a definition's own roots.
type Upstream interface {
	// Shapes lists every declaration in a pin, and the requests and the replies of its routes.
	Shapes(pin string) []*shape.Shape
}

// Result is the check of one surface's types.
type Result struct {
	Surface *mapgen.Surface

	// Complete says that every type could be read, and had a shape of upstream's to be held to.
	Complete bool

	// Faults has one entry for each thing that is wrong, the worst first. See [Result.Findings].
	Faults []*Fault

	// Fields lists the fields of the types, the shallowest first.
	Fields []Field

	// Writers lists the objects that are written.
	Writers []Writer
}

// Check holds the types of each surface that names some to upstream. The results are in the order of the surfaces.
func Check(judged *mapgen.Result, types Source, upstream Upstream) []*Result {
	backed := backing{}
	elsewhere := &catalogue{upstream: upstream, constants: map[string]map[keyedConstant]bool{}}
	var checks []*surfaceCheck
	for _, surface := range judged.Surfaces {
		if !surface.HasCode() {
			continue
		}
		c := &surfaceCheck{
			Result:    &Result{Surface: surface, Complete: true},
			adapter:   judged.Definition.Name,
			types:     types,
			voucher:   surface.NewVoucher(),
			backed:    backed,
			catalogue: elsewhere,
			vouched:   map[declaration]bool{},
		}
		c.checkSide(surface.Request, surface.Code.Request)
		c.checkSide(surface.Frames.AsDeclared(), surface.Code.Events)
		checks = append(checks, c)
	}

	// A type may serve several surfaces, so what each lacks is settled once all have been walked.
	var results []*Result
	for _, c := range checks {
		c.finish()
		results = append(results, c.Result)
	}
	return results
}

// surfaceCheck works through one surface.
type surfaceCheck struct {
	*Result
	adapter string
	types   Source
	voucher *mapgen.Voucher

	// All of an adapter's surfaces share these.
	backed    backing
	catalogue *catalogue

	vouched map[declaration]bool // the fields that an extension or an exception backs
	refused []*Fault             // set aside until it is known which fields are reported as absent
}

// sideCheck works through the requests of a surface, or its frames.
type sideCheck struct {
	*surfaceCheck
	side   *mapgen.Side
	judge  shape.Judge
	unions unions
}

func (c *surfaceCheck) checkSide(side *mapgen.Side, named []adapter.CodeType) {
	if named == nil {
		return
	}
	if side == nil {
		c.Complete = false // the definition's own findings say why there is no root
		return
	}
	roots, ok := c.load(side, named)
	if !ok {
		return
	}

	// The branches of a oneOf may overlap, as those of real specs do.
	neverExclusive := func(*shape.Shape) bool { return false }
	s := &sideCheck{
		surfaceCheck: c,
		side:         side,
		judge:        shape.Judge{Request: side.Request, Described: true, Formats: true, Exclusive: neverExclusive},
		unions:       newUnions(),
	}
	upstream := side.Shape.Body()
	s.checkDeclarations(roots, upstream)
	if !side.Writes {
		s.checkRefusals(roots, upstream)
	}
}

func (c *surfaceCheck) finish() {
	for _, fault := range c.types.ReadFaults() {
		c.addUnreadable(fault)
	}
	c.settleAbsences()
	c.addRefusals()
	for _, f := range c.voucher.Finish(c.Complete) {
		c.Faults = append(c.Faults, &Fault{Finding: f})
	}
	c.Faults = withoutRepeats(c.Faults)
}
