package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"evidence/internal/digest"
)

// transport carries git's upload-pack protocol, version 0.
//
// The host first advertises its refs and capabilities. After that, each exchange
// stands alone. One that fetches a commit without its trees goes like this:
//
//	we:    want 0a1b..., deepen 1, filter tree:0, (flush), done
//	host:  shallow 0a1b..., (flush), NAK, (the pack)
type transport interface {
	// advertise also returns the repository's new address, if the host redirected to one.
	advertise(ctx context.Context) (refs *packp.AdvRefs, movedTo string, err error)
	exchange(ctx context.Context, request []byte) (io.ReadCloser, error)
}

// The lines that end a part of a message, and a whole request for a pack.
const (
	flushLine = "0000"
	doneLine  = "0009done\n"
)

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
	depth   int       // how many commits of history to send; zero is all of them
	shallow digest.ID // if not zero, a commit at which we claim that our history is cut off
	costly  bool      // it brings files that nobody asked for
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

// isRefusalOfWant reports whether the host objected to an id, and not to the way in which it was asked for.
func isRefusalOfWant(err error) bool {
	reason, ok := errors.AsType[refusal](err)
	if !ok {
		return false
	}
	return strings.Contains(string(reason), "not our ref") || strings.Contains(string(reason), "not valid")
}

// decodeAdvertisement reads a host's refs and capabilities. An empty repository is no error.
func decodeAdvertisement(r io.Reader) (*packp.AdvRefs, error) {
	advertised := packp.NewAdvRefs()
	err := advertised.Decode(r)
	switch {
	case err == nil || errors.Is(err, packp.ErrEmptyAdvRefs):
		return advertised, nil
	case strings.Contains(err.Error(), "no space after hash"): // go-git's words for an id of over 40 digits
		return nil, errSHA256
	default:
		return nil, err
	}
}

// negotiate asks how a request would change our shallow commits. With no "done", the host sends no pack.
func (s *smart) negotiate(ctx context.Context, req request) (packp.ShallowUpdate, error) {
	body, err := s.encode(req)
	if err != nil {
		return packp.ShallowUpdate{}, err
	}
	reply, err := s.transport.exchange(ctx, body)
	if err != nil {
		return packp.ShallowUpdate{}, err
	}
	defer func() { _ = reply.Close() }()
	return readPreamble(reply, untilFlush)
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
	body, err := s.encode(req)
	if err != nil {
		return err
	}
	reply, err := s.transport.exchange(ctx, append(body, doneLine...))
	if err != nil {
		return err
	}
	defer func() { _ = reply.Close() }()

	connection := &errorRecorder{reader: reply}
	err = s.storePack(bufio.NewReader(connection))
	if connection.err != nil {
		return connection.err // whatever else went wrong followed from this
	}
	return err
}

// encode writes a request, or refuses on the host's behalf one that it is known not to take.
func (s *smart) encode(req request) ([]byte, error) {
	switch {
	case len(req.wants) == 0:
		return nil, refusal("it has no branch or tag")
	case !s.offersFilter(req.filter):
		return nil, refusal("it does not offer the filter " + req.filter)
	case req.depth > 0 && !s.capabilities.Supports(capability.Shallow):
		return nil, refusal("it does not offer shallow fetches")
	}

	upload := packp.NewUploadRequest()
	upload.Wants = slices.Clone(req.wants) // Encode sorts them in place
	upload.Filter = req.filter
	upload.Depth = packp.DepthCommits(req.depth)
	if !req.shallow.IsZero() {
		upload.Shallows = []digest.ID{req.shallow}
	}
	for _, useful := range usefulCapabilities(req) {
		if s.capabilities.Supports(useful) {
			_ = upload.Capabilities.Set(useful) // none of these takes an argument
		}
	}

	var body bytes.Buffer
	if err := upload.Encode(&body); err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

func (s *smart) offersFilter(filter packp.Filter) bool {
	if filter == treeless && s.treelessRefused {
		return false
	}
	return filter == unfiltered || s.capabilities.Supports(capability.Filter)
}

// usefulCapabilities lists what a request turns on, if the host has it.
func usefulCapabilities(req request) []capability.Capability {
	useful := []capability.Capability{
		capability.Sideband64k,
		capability.OFSDelta,
		capability.NoProgress,
		capability.Shallow,
	}
	if req.filter != unfiltered {
		useful = append(useful, capability.Filter)
	}
	return useful
}

// storePack reads the reply to a fetch into the store.
func (s *smart) storePack(reply io.Reader) error {
	if _, err := readPreamble(reply, untilPack); err != nil {
		return err
	}

	// The side band lets a host send an error in the middle of a pack.
	pack := &errorRecorder{reader: reply}
	if s.capabilities.Supports(capability.Sideband64k) {
		pack.reader = sideband.NewDemuxer(sideband.Sideband64k, reply)
	}
	err := packfile.UpdateObjectStorage(s.store.Storage, pack)
	if pack.err != nil {
		hostsWords := strings.TrimPrefix(pack.err.Error(), "unexpected error:")
		return refusal(strings.TrimSpace(hostsWords))
	}
	if err != nil {
		return fmt.Errorf("its pack cannot be stored: %w", err)
	}
	return nil
}

// preambleEnd says how much of a reply's preamble is read.
type preambleEnd int

const (
	untilFlush preambleEnd = iota // the "shallow" and "unshallow" lines only
	untilPack                     // also the NAK that comes just before the pack
)

// readPreamble reads the lines that come before a pack. On an error it still returns what it has read.
func readPreamble(reply io.Reader, end preambleEnd) (packp.ShallowUpdate, error) {
	var update packp.ShallowUpdate
	lines := pktline.NewScanner(reply)
	for lines.Scan() {
		word, rest, _ := strings.Cut(strings.TrimSpace(string(lines.Bytes())), " ")
		id, _ := digest.ParseID(rest)
		switch word {
		case "shallow":
			update.Shallows = append(update.Shallows, id)
		case "unshallow":
			update.Unshallows = append(update.Unshallows, id)
		case "NAK":
			return update, nil
		case "": // a flush
			if end == untilFlush {
				return update, nil
			}
		}
	}

	err := lines.Err()
	if line, ok := errors.AsType[*pktline.ErrorLine](err); ok {
		return update, refusal(line.Text)
	}
	if err != nil {
		return update, err
	}
	return update, refusal("it hung up")
}

// errorRecorder keeps the first error of a reader, which the layers above it would reword.
type errorRecorder struct {
	reader io.Reader
	err    error
}

func (r *errorRecorder) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if r.err == nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
