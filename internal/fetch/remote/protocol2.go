package remote

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/digest"
)

// version2 is the protocol in which a host lists only the refs that it is asked for. It holds what the
// host offers, with the features of each. go-git v5 has no such client. An exchange goes like this:
//
//	we:    command=fetch, (delimiter), want 0a1b..., deepen 1, filter tree:0, done, (flush)
//	host:  shallow-info, shallow 0a1b..., (delimiter), packfile, (the pack)
type version2 map[string][]string

func readVersion2(r io.Reader) (dialect, error) {
	lines, err := readSection(r)
	if err != nil {
		return nil, err
	}
	v := version2{}
	for _, line := range lines {
		name, features, _ := strings.Cut(line, "=")
		v[name] = strings.Fields(features)
	}
	if slices.Contains(v["object-format"], "sha256") {
		return nil, errSHA256
	}
	return v, nil
}

func (v version2) greetsWithRefs() bool { return false }
func (v version2) takesHaves() bool     { return true }
func (v version2) offersFilters() bool  { return slices.Contains(v["fetch"], "filter") }
func (v version2) offersShallow() bool  { return slices.Contains(v["fetch"], "shallow") }
func (v version2) hasSideBand() bool    { return true }

func command(name string, arguments []string) []byte {
	body := append(encodePacket("command="+name), delimiterLine...)
	for _, argument := range arguments {
		body = append(body, encodePacket(argument)...)
	}
	return append(body, flushLine...)
}

func (v version2) listRefs(ctx context.Context, t transport, prefixes []string, refs *Refs) error {
	arguments := []string{"peel", "symrefs"}
	for _, prefix := range prefixes {
		arguments = append(arguments, "ref-prefix "+prefix)
	}
	reply, err := t.exchange(ctx, command("ls-refs", arguments))
	if err != nil {
		return err
	}
	defer func() { _ = reply.Close() }()

	lines, err := readSection(bufio.NewReader(reply))
	if err != nil {
		return err
	}
	for _, line := range lines {
		if !addListed(refs, strings.Split(line, " ")) {
			return errors.New("its list of refs is malformed")
		}
	}
	return nil
}

// addListed takes a line of an id, a name, and attributes such as peeled:ID.
func addListed(refs *Refs, parts []string) (isSound bool) {
	id, isID := digest.ParseID(parts[0])
	if !isID || len(parts) < 2 {
		return false
	}
	ref := Ref{Name: parts[1], Commit: id, Object: id}
	var target string
	for _, attribute := range parts[2:] {
		key, value, _ := strings.Cut(attribute, ":")
		switch key {
		case "peeled":
			ref.Commit, isID = digest.ParseID(value)
		case "symref-target":
			target = value
		}
	}

	if ref.Name == headName {
		refs.head = id
		refs.Default = target
		ref.Name = target
	}
	if ref.Name != "" {
		refs.ByName[ref.Name] = ref
	}
	return isID
}

func (v version2) encode(req request) ([]byte, error) {
	arguments := []string{"ofs-delta", "no-progress"}
	for _, id := range req.wants {
		arguments = append(arguments, "want "+id.String())
	}
	haves := req.haves
	if req.preambleOnly {
		haves = req.wants // a pack cannot be declined, but this one has next to nothing
	}
	for _, id := range haves {
		arguments = append(arguments, "have "+id.String())
	}
	if !req.shallow.IsZero() {
		arguments = append(arguments, "shallow "+req.shallow.String())
	}
	if req.depth > 0 {
		arguments = append(arguments, "deepen "+strconv.Itoa(req.depth))
	}
	if req.filter != unfiltered {
		arguments = append(arguments, "filter "+string(req.filter))
	}
	return command("fetch", append(arguments, "done")), nil
}

func (v version2) endsPreamble(_ request, line packet) bool { return line.text == "packfile" }
