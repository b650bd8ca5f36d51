package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"evidence/internal/digest"
)

// rebuildTree writes a tree as git stores it. A proof needs those exact bytes, and the API gives only JSON.
func rebuildTree(entries []*github.TreeEntry) []byte {
	slices.SortFunc(entries, func(a, b *github.TreeEntry) int { return strings.Compare(sortKey(a), sortKey(b)) })

	var raw []byte
	for _, entry := range entries {
		mode := strings.TrimPrefix(entry.GetMode(), "0") // the API writes a folder's 40000 as 040000
		id, _ := digest.ParseID(entry.GetSHA())
		raw = fmt.Appendf(raw, "%s %s\x00", mode, entry.GetPath())
		raw = append(raw, id[:]...)
	}
	return raw
}

// sortKey gives git's order, in which a folder's name ends in a slash: docs.txt comes before docs.
func sortKey(entry *github.TreeEntry) string {
	if entry.GetType() == "tree" {
		return entry.GetPath() + "/"
	}
	return entry.GetPath()
}

// rebuildCommit finds the bytes that hash to a commit's id. Git stores this:
//
//	tree 1111...
//	parent 2222...
//	author Ann <ann@example.com> 1700000000 +0545
//	committer Bob <bob@example.com> 1700000100 -0800
//
//	Fix a typo
//
// The API leaves out some of it, so the missing parts are guessed. That is safe,
// because only the right guess has the commit's hash.
func rebuildCommit(commit *github.Commit, id digest.ID) ([]byte, bool) {
	if raw, ok := rebuildSigned(commit.GetVerification(), id); ok {
		return raw, true
	}
	return rebuildUnsigned(commit, id)
}

// rebuildSigned puts a signature back into the text that it signs, which the API
// gives whole. The only guess is whether the signature's last line end belongs to it.
func rebuildSigned(verification *github.SignatureVerification, id digest.ID) ([]byte, bool) {
	headers, message, isSigned := strings.Cut(verification.GetPayload(), "\n\n")
	if !isSigned {
		return nil, false
	}
	given := verification.GetSignature()
	for _, signature := range []string{strings.TrimSuffix(given, "\n"), given} {
		indented := strings.ReplaceAll(signature, "\n", "\n ")
		raw := []byte(headers + "\ngpgsig " + indented + "\n\n" + message)
		if digest.Hash(digest.Commit, raw) == id {
			return raw, true
		}
	}
	return nil, false
}

// rebuildUnsigned searches for what the API drops: the two time zones, and the
// line ends after the message. At worst that takes about 39,000 small hashes.
func rebuildUnsigned(commit *github.Commit, id digest.ID) ([]byte, bool) {
	links := "tree " + commit.GetTree().GetSHA() + "\n"
	for _, parent := range commit.Parents {
		links += "parent " + parent.GetSHA() + "\n"
	}
	author := "author " + nameAndTime(commit.GetAuthor())
	committer := "committer " + nameAndTime(commit.GetCommitter())

	// The two zones are most often the same, so the pairs with no shift between them come first.
	zones := timeZones()
	for shift := range zones {
		for i, authorZone := range zones {
			committerZone := zones[(i+shift)%len(zones)]
			headers := links + author + " " + authorZone + "\n" + committer + " " + committerZone + "\n"
			for _, ending := range []string{"\n", "", "\n\n"} {
				raw := []byte(headers + "\n" + commit.GetMessage() + ending)
				if digest.Hash(digest.Commit, raw) == id {
					return raw, true
				}
			}
		}
	}
	return nil, false
}

func nameAndTime(person *github.CommitAuthor) string {
	return fmt.Sprintf("%s <%s> %d", person.GetName(), person.GetEmail(), person.GetDate().Unix())
}

// timeZones lists every offset that a real zone could have, the nearest to UTC first.
func timeZones() []string {
	const (
		stepMinutes     = 15
		furthestMinutes = 14 * 60
	)
	var zones []string
	for minutes := 0; minutes <= furthestMinutes; minutes += stepMinutes {
		offset := fmt.Sprintf("%02d%02d", minutes/60, minutes%60)
		zones = append(zones, "+"+offset, "-"+offset)
	}
	return zones
}
