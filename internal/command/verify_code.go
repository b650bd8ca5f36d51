package command

import (
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

func codeScope(adapterName, surface string) baseline.Scope {
	return baseline.Scope{Adapter: adapterName, Surface: surface, Kind: baseline.Code}
}

// checkCode holds the wire types in the user's own source to upstream's shapes.
// It runs even when the definition's claims fail.
func (v *verification) checkCode(judged *mapgen.Result) {
	name := judged.Definition.Name
	v.code[name] = v.project.CheckCode(v.snapshot, judged)

	var findings finding.List
	for _, checked := range v.code[name].Surfaces {
		scope := codeScope(name, checked.Surface.Name)
		findings = append(findings, v.baseline.Accept(scope, checked.Findings())...)
		if !checked.Complete {
			v.baseline.CutShort(scope)
		}
	}
	v.codeFindings[name] = slices.Clone(findings)
	v.add(code.Fold(findings, v.code[name].Surfaces...)...)
}

// codeFields counts the fields of an adapter's types that were held to upstream.
func (v *verification) codeFields(adapterName string) int {
	count := 0
	for _, checked := range v.code[adapterName].Surfaces {
		count += len(checked.Fields)
	}
	return count
}
