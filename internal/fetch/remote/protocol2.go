package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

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

func (v version2) offersFilters() bool { return slices.Contains(v["fetch"], "filter") }
func (v version2) offersShallow() bool { return slices.Contains(v["fetch"], "shallow") }
func (v version2) hasSideBand() bool   { return true }

func command(name string, arguments []string) []byte {
	body := append(packet("command="+name), delimiterLine...)
	for _, argument := range arguments {
		body = append(body, packet(argument)...)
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
		switch key, value, _ := strings.Cut(attribute, ":"); key {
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
	for _, id := range req.haves {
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

func (v version2) skipToPack(reply io.Reader) (packp.ShallowUpdate, error) {
	var update packp.ShallowUpdate
	for {
		line, _, err := readPacket(reply)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return update, refusal("it hung up")
		}
		if err != nil || line == "packfile" {
			return update, err
		}
		noteShallow(&update, line)
	}
}

// The lines that end a message, and a part of one.
const (
	flushLine     = "0000"
	delimiterLine = "0001"
)

// lengthDigits is the size of the length with which each line starts. That length includes it.
const lengthDigits = 4

func packet(line string) []byte { return fmt.Appendf(nil, "%04x%s\n", lengthDigits+len(line)+1, line) }

// readPacket reads one line. A host's own error comes back as a refusal.
func readPacket(r io.Reader) (line string, isFlush bool, err error) {
	digits := make([]byte, lengthDigits)
	if _, err := io.ReadFull(r, digits); err != nil {
		return "", false, cutOff(err)
	}
	length, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return "", false, errors.New("it does not speak git's protocol")
	}
	if length < lengthDigits {
		return "", length == 0, nil
	}

	data := make([]byte, length-lengthDigits)
	if _, err := io.ReadFull(r, data); err != nil {
		return "", false, cutOff(err)
	}
	line = strings.TrimSuffix(string(data), "\n")
	if reason, isError := strings.CutPrefix(line, "ERR "); isError {
		return "", false, refusal(reason)
	}
	return line, false, nil
}

// cutOff is the error for a message that ends before its flush.
func cutOff(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// readSection reads the lines up to a flush.
func readSection(r io.Reader) ([]string, error) {
	var lines []string
	for {
		line, isFlush, err := readPacket(r)
		if err != nil || isFlush {
			return lines, err
		}
		lines = append(lines, line)
	}
}
