package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/doc"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/report"
	"evidence/internal/signature"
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
	Signers   []string      `json:"signers,omitempty"` // the keys, one of which must have signed it
	Notes     string        `json:"notes,omitempty"`
	Files     []File        `json:"files"`

	OriginChecked bool   `json:"origin_checked"` // upstream itself has confirmed the revision, in this run
	Signed        bool   `json:"-"`
	Label         string `json:"-"` // Revision as people know it, with its ref
}

// UncheckedOrigins counts the pins that upstream has not confirmed.
func (r *Report) UncheckedOrigins() int {
	return len(slices.DeleteFunc(slices.Clone(r.Chains), func(chain Chain) bool { return chain.OriginChecked }))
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
		Proof:    describeProof(pin),
		Signed:   pin.Signature != "",
		Label:    pin.Short(),
	}
	chain.Origin, chain.OriginChecked = describeOrigin(pin, findings)
	if pin.Signers != nil {
		chain.Signature = cmp.Or(pin.Signature, "one is required, and was not confirmed")
	}
	keys, _ := signature.DecodeKeys(pin.Signers) // the ledger has passed them
	for _, key := range keys {
		chain.Signers = append(chain.Signers, key.String())
	}
	if pin.Vendored {
		chain.Proof += "; vendored"
	}
	if pin.Notes != nil {
		chain.Notes = doc.Compact(pin.Notes)
	}
	for _, file := range pin.Files {
		link := report.Permalink(pin.Pin, finding.Place{File: file.Path})
		chain.Files = append(chain.Files, File{File: file, Link: link})
	}
	return chain
}

var originRules = []finding.Rule{
	finding.OriginUnchecked, finding.CommitUnreachable, finding.CommitAbsent, finding.RefMoved,
}

// describeOrigin says what ties a pin's revision to upstream, and whether anything does.
func describeOrigin(pin Pin, findings finding.List) (origin string, isChecked bool) {
	var doubts []string
	for _, f := range findings.Sorted() {
		if f.Pin == pin.Name && slices.Contains(originRules, f.Rule) {
			doubts = append(doubts, f.Message)
		}
	}
	switch {
	case doubts != nil:
		return "not confirmed: " + secret.Mask(strings.Join(doubts, "; ")), false
	case !pin.Asked && pin.NPM != "":
		return "not checked: nothing shows that these files are the package's, but the ledger's own word; " +
			"audit --upstream asks the registry", false
	case !pin.Asked:
		return "not checked: nothing shows that this commit is upstream's own, and not a fork's; " +
			"audit --upstream asks the host", false
	case pin.Status != report.StatusOK:
		return "not confirmed", false
	case pin.NPM != "":
		return "the registry's tarball has this integrity and these files", true
	}
	return "a branch or tag of upstream reaches the commit", true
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
