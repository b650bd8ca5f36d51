package audit

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Link leads to another part of the report.
type Link struct {
	Text string `json:"text"`
	ID   string `json:"id"`
}

// anchors counts how often each id has been asked for.
type anchors map[string]int

var oddInAnchor = regexp.MustCompile(`[^\w.-]+`)

// make gives an id such as claim-parrot.say-1c9a07f3. It comes from what the part says, and from
// no line number, so that a link still leads to the same part in the next audit.
func (a anchors) make(kind, owner string, says ...string) string {
	sum := sha256.Sum256([]byte(owner + "\x00" + strings.Join(says, "\x00")))
	id := fmt.Sprintf("%s-%s-%x", kind, oddInAnchor.ReplaceAllString(owner, "."), sum[:4])
	a[id]++
	if a[id] > 1 {
		return fmt.Sprintf("%s-%d", id, a[id])
	}
	return id
}
