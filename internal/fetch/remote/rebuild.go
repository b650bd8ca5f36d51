package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"evidence/internal/digest"
)

// rebuildTree writes a tree as git stores it.
func rebuildTree(entries []*github.TreeEntry) []byte {
	key := func(e *github.TreeEntry) string {
		if e.GetType() == "tree" {
			return e.GetPath() + "/"
		}
		return e.GetPath()
	}
	slices.SortFunc(entries, func(a, b *github.TreeEntry) int { return strings.Compare(key(a), key(b)) })
	var raw []byte
	for _, e := range entries {
		id, _ := digest.ParseID(e.GetSHA())
		raw = append(fmt.Appendf(raw, "%s %s\x00", strings.TrimPrefix(e.GetMode(), "0"), e.GetPath()), id[:]...)
	}
	return raw
}

// rebuildCommit finds the bytes that hash to a commit's id, or nil. For a
// signed commit the API gives them nearly whole. For others it drops the time
// zones and the message's last line ends, so those are searched.
func rebuildCommit(c *github.Commit, id digest.ID) []byte {
	matches := func(text string) bool { return digest.Hash(digest.Commit, []byte(text)) == id }
	if head, message, ok := strings.Cut(c.GetVerification().GetPayload(), "\n\n"); ok {
		signature := c.GetVerification().GetSignature()
		for _, s := range []string{strings.TrimSuffix(signature, "\n"), signature} {
			if raw := head + "\ngpgsig " + strings.ReplaceAll(s, "\n", "\n ") + "\n\n" + message; matches(raw) {
				return []byte(raw)
			}
		}
	}
	head := "tree " + c.GetTree().GetSHA() + "\n"
	for _, parent := range c.Parents {
		head += "parent " + parent.GetSHA() + "\n"
	}
	who := func(role string, a *github.CommitAuthor) string {
		return fmt.Sprintf("%s %s <%s> %d ", role, a.GetName(), a.GetEmail(), a.GetDate().Unix())
	}
	author, committer := who("author", c.GetAuthor()), who("committer", c.GetCommitter())
	zones := []string{"+0000", "-0000"}
	for minutes := 15; minutes <= 14*60; minutes += 15 {
		zones = append(zones, fmt.Sprintf("+%02d%02d", minutes/60, minutes%60), fmt.Sprintf("-%02d%02d", minutes/60, minutes%60))
	}
	for shift := range zones { // the two zones are most often the same
		for i, zone := range zones {
			for _, end := range []string{"\n", "", "\n\n"} {
				if raw := head + author + zone + "\n" + committer + zones[(i+shift)%len(zones)] + "\n\n" + c.GetMessage() + end; matches(raw) {
					return []byte(raw)
				}
			}
		}
	}
	return nil
}
