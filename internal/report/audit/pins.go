package audit

import (
	"cmp"
	"fmt"
	"slices"

	"evidence/internal/digest"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/report"
)

// Chain is the way from an upstream to its bytes.
type Chain struct {
	Name      string        `json:"name"`
	Status    report.Status `json:"status"`
	Source    string        `json:"source"`
	Ref       string        `json:"ref,omitempty"`
	Revision  string        `json:"revision"`
	Observed  string        `json:"observed_at,omitempty"`
	Origin    string        `json:"origin"` // what ties the revision to upstream
	Proof     string        `json:"proof"`  // what ties the bytes to the revision
	Signature string        `json:"signature,omitempty"`
	Notes     string        `json:"notes,omitempty"`
	Files     []File        `json:"files"`
}

// File is a pinned file.
type File struct {
	ledger.File
	Link string `json:"link,omitempty"`
}

func chainOf(pin Pin, findings finding.List) Chain {
	chain := Chain{
		Name:     pin.Name,
		Status:   pin.Status,
		Source:   pin.Source(),
		Ref:      pin.Ref,
		Revision: pin.Revision(),
		Observed: pin.ObservedAt,
		Origin:   describeOrigin(pin, findings),
		Proof:    describeProof(pin),
	}
	if pin.Signers != nil {
		chain.Signature = cmp.Or(pin.Signature, "one is required, and was not confirmed")
	}
	if pin.Vendored {
		chain.Proof += "; vendored"
	}
	if pin.Notes != nil {
		chain.Notes = doc.Compact(pin.Notes)
	}
	for _, file := range pin.Files {
		chain.Files = append(chain.Files, File{File: file, Link: permalink(pin.Pin, finding.Place{File: file.Path})})
	}
	return chain
}

var originRules = []finding.Rule{
	finding.OriginUnchecked, finding.CommitUnreachable, finding.CommitAbsent, finding.RefMoved,
}

func describeOrigin(pin Pin, findings finding.List) string {
	for _, f := range findings {
		if f.Pin == pin.Name && slices.Contains(originRules, f.Rule) {
			return f.Message
		}
	}
	switch {
	case !pin.Asked:
		return "not checked; audit --upstream asks the host"
	case pin.Status != report.StatusOK:
		return "not confirmed"
	case pin.NPM != "":
		return "the registry's tarball has this integrity and these files"
	}
	return "a branch or tag of upstream reaches the commit"
}

func describeProof(pin Pin) string {
	if pin.Contents == nil {
		return "none: the bytes were not confirmed"
	}
	if pin.Proof == nil {
		return "none: the files rest on their digests alone, unless the tarball (" + pin.Integrity + ") is hashed again"
	}
	objects := 0
	pin.Proof.Each(func(digest.Kind, digest.ID, []byte) { objects++ })
	size := len(pin.Proof.Encode())
	return fmt.Sprintf("the files hash up to the commit, through %d objects of %d bytes", objects, size)
}
