package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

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

	offersFilters() bool
	offersShallow() bool
	hasSideBand() bool

	// encode writes a request for a pack, and skipToPack reads the reply up to that pack.
	encode(req request) ([]byte, error)
	skipToPack(reply io.Reader) (packp.ShallowUpdate, error)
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
	haves   []digest.ID // commits that we claim to have, with their history; for version 2
	shallow digest.ID   // if not zero, a commit at which we claim that our history is cut off
	costly  bool        // it brings files that nobody asked for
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

// fetch puts the pack for a request in the store. A transfer that breaks off is tried once more.
func (s *smart) fetch(ctx context.Context, req request) error {
	err := s.fetchOnce(ctx, req)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = s.fetchOnce(ctx, req)
	}
	if req.filter == treeless && isRefusal(err) && !isRefusalOfWant(err) {
		s.treelessRefused = true
	}
	return err
}

func (s *smart) fetchOnce(ctx context.Context, req request) error {
	_, err := s.withPack(ctx, req, func(pack io.Reader) error {
		if err := packfile.UpdateObjectStorage(s.store.Storage, pack); err != nil {
			return fmt.Errorf("its pack cannot be stored: %w", err)
		}
		return nil
	})
	return err
}

// withPack sends a request, and lets use read as much of the pack as it needs.
func (s *smart) withPack(ctx context.Context, req request, use func(io.Reader) error) (packp.ShallowUpdate, error) {
	reply, err := s.send(ctx, req, s.dialect.encode)
	if err != nil {
		return packp.ShallowUpdate{}, err
	}
	defer func() { _ = reply.Close() }()

	connection := &errorRecorder{reader: reply}
	buffered := bufio.NewReader(connection)
	update, err := s.dialect.skipToPack(buffered)
	if err == nil {
		err = s.readPack(buffered, use)
	}
	if connection.err != nil {
		return update, connection.err // whatever else went wrong followed from this
	}
	return update, err
}

// send refuses on the host's behalf a request that it is known not to take.
func (s *smart) send(ctx context.Context, req request, encode func(request) ([]byte, error)) (io.ReadCloser, error) {
	switch {
	case len(req.wants) == 0:
		return nil, refusal("it has no branch or tag")
	case !s.offersFilter(req.filter):
		return nil, refusal("it does not offer the filter " + req.filter)
	case req.depth > 0 && !s.dialect.offersShallow():
		return nil, refusal("it does not offer shallow fetches")
	}
	body, err := encode(req)
	if err != nil {
		return nil, err
	}
	return s.transport.exchange(ctx, body)
}

func (s *smart) offersFilter(filter packp.Filter) bool {
	if filter == treeless && s.treelessRefused {
		return false
	}
	return filter == unfiltered || s.dialect.offersFilters()
}

// readPack takes a pack out of the side band, which lets a host send an error in the middle of it.
func (s *smart) readPack(reply io.Reader, use func(io.Reader) error) error {
	pack := &errorRecorder{reader: reply}
	if s.dialect.hasSideBand() {
		pack.reader = sideband.NewDemuxer(sideband.Sideband64k, reply)
	}
	err := use(pack)
	if pack.err != nil {
		hostsWords := strings.TrimPrefix(pack.err.Error(), "unexpected error:")
		return refusal(strings.TrimSpace(hostsWords))
	}
	return err
}

// noteShallow takes in a line that says where our history is cut off, and passes over any other.
func noteShallow(update *packp.ShallowUpdate, line string) {
	word, rest, _ := strings.Cut(line, " ")
	id, _ := digest.ParseID(rest)
	switch word {
	case "shallow":
		update.Shallows = append(update.Shallows, id)
	case "unshallow":
		update.Unshallows = append(update.Unshallows, id)
	}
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
