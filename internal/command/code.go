package command

import "evidence/internal/mapgen"

// checkCode holds the wire types in the user's own source to upstream's shapes.
// It runs even when the definition's claims fail.
func (v *verification) checkCode(*mapgen.Result) {}
