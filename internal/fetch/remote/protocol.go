package remote

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

	"evidence/internal/digest"
)

// transport carries git's upload-pack protocol. The host speaks first, and after that each exchange stands alone.
type transport interface {
	// greet asks for version 2. It also returns the repository's new address, if the host redirected to one.
	greet(ctx context.Context) (spoken dialect, movedTo string, err error)
	exchange(ctx context.Context, request []byte) (io.ReadCloser, error)
}

// askForVersion2 is the value of the header, or of the variable, with which a client does so.
const askForVersion2 = "version=2"

// dialect is the version of the protocol that a host has answered in, with what that host offers.
type dialect interface {
	// listRefs adds to refs at least those that start with one of the prefixes.
	listRefs(ctx context.Context, t transport, prefixes []string, refs *Refs) error

	greetsWithRefs() bool // it has listed them all, unasked
	takesHaves() bool     // a request may say which commits we have
	offersFilters() bool
	offersShallow() bool
	hasSideBand() bool

	// encode writes a request for a pack. The reply has a preamble of lines before that pack.
	encode(req request) ([]byte, error)
	endsPreamble(req request, line packet) bool
}

// readGreeting tells the version by the host's first line. Over HTTP, the name of the service may come before that.
func readGreeting(r io.Reader) (dialect, error) {
	buffered := bufio.NewReader(r)
	isNext := func(text string) bool {
		if start, _ := buffered.Peek(lengthDigits); string(start) == flushLine {
			return false // it may be all that the host says of an empty repository
		}
		start, _ := buffered.Peek(lengthDigits + len(text))
		return len(start) > lengthDigits && string(start[lengthDigits:]) == text
	}
	if isNext("#") {
		if _, err := readSection(buffered); err != nil {
			return nil, err
		}
	}
	if isNext("version 2") {
		return readVersion2(buffered)
	}
	return readVersion0(buffered)
}

// The filters say what a host leaves out of a pack. An object that is asked for by its id is always sent.
const (
	treeless   packp.Filter = "tree:0"    // trees and files
	blobless   packp.Filter = "blob:none" // files
	unfiltered packp.Filter = ""
)

// request asks for some objects and whatever they lead to.
type request struct {
	wants   []digest.ID
	filter  packp.Filter
	depth   int         // how many commits of history to send; zero is all of them
	haves   []digest.ID // commits that we claim to have, with their history, if the host takes them
	shallow digest.ID   // if not zero, a commit at which we claim that our history is cut off
	costly  bool        // it brings files that nobody asked for

	preambleOnly bool // we want to know where our history would be cut off, and want no pack
}

// refusal is a host's no to one request. Another request may still work.
type refusal string

func (r refusal) Error() string {
	return string(r)
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// lacksObject is git's words for an id that it will not serve. In version 2 it serves any that it has.
const lacksObject = "not our ref"

// isRefusalOfWant reports whether the host objected to an id, and not to the way in which it was asked for.
func isRefusalOfWant(err error) bool {
	reason, ok := errors.AsType[refusal](err)
	if !ok {
		return false
	}
	return strings.Contains(string(reason), lacksObject) || strings.Contains(string(reason), "not valid")
}

// errorRecorder keeps the first error of a reader, which the layers above it would reword.
type errorRecorder struct {
	reader io.Reader
	err    error
	isOver bool // it has met an error, or its end
}

func (r *errorRecorder) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	r.isOver = r.isOver || err != nil
	if r.err == nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
