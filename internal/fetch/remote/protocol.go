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
type transport interface {
	advertise(ctx context.Context) (refs *packp.AdvRefs, movedTo string, err error)
	exchange(ctx context.Context, request []byte) (io.ReadCloser, error)
}

const (
	treeless packp.Filter = "tree:0"
	blobless packp.Filter = "blob:none"
)

type request struct {
	wants   []digest.ID
	filter  packp.Filter
	depth   int
	shallow digest.ID
	costly  bool
}

// refusal is a host's no to one request. Another request may still work.
type refusal string

func (r refusal) Error() string { return string(r) }

func (r refusal) ofWant() bool {
	return strings.Contains(string(r), "not our ref") || strings.Contains(string(r), "not valid")
}

func decodeAdvertisement(r io.Reader) (*packp.AdvRefs, error) {
	adv := packp.NewAdvRefs()
	switch err := adv.Decode(r); {
	case err == nil, errors.Is(err, packp.ErrEmptyAdvRefs):
		return adv, nil
	case strings.Contains(err.Error(), "no space after hash"):
		return nil, errSHA256
	default:
		return nil, err
	}
}

func (s *smart) send(ctx context.Context, r request, done bool) (io.ReadCloser, error) {
	offered := s.advertised.Capabilities
	req := packp.NewUploadRequest()
	req.Wants, req.Filter, req.Depth = slices.Clone(r.wants), r.filter, packp.DepthCommits(r.depth)
	if !r.shallow.IsZero() {
		req.Shallows = []digest.ID{r.shallow}
	}
	switch {
	case len(r.wants) == 0:
		return nil, refusal("it has no branch or tag")
	case r.filter != "" && !offered.Supports(capability.Filter), r.filter == treeless && s.noTreeless:
		return nil, refusal("it does not offer the filter " + r.filter)
	case r.depth > 0 && !offered.Supports(capability.Shallow):
		return nil, refusal("it does not offer shallow fetches")
	}
	for _, c := range []capability.Capability{capability.Sideband64k, capability.OFSDelta, capability.NoProgress, capability.Shallow, capability.Filter} {
		if offered.Supports(c) && (c != capability.Filter || r.filter != "") {
			_ = req.Capabilities.Set(c) // none of these takes an argument
		}
	}
	var body bytes.Buffer
	if err := req.Encode(&body); err != nil {
		return nil, err
	}
	if done {
		body.WriteString("0009done\n")
	}
	return s.transport.exchange(ctx, body.Bytes())
}

// preamble reads the lines before a pack, up to the first flush or to the last one.
func preamble(r io.Reader, untilFlush bool) (packp.ShallowUpdate, error) {
	var update packp.ShallowUpdate
	lines := pktline.NewScanner(r)
	for lines.Scan() {
		word, rest, _ := strings.Cut(strings.TrimSpace(string(lines.Bytes())), " ")
		switch id, _ := digest.ParseID(rest); {
		case word == "shallow":
			update.Shallows = append(update.Shallows, id)
		case word == "unshallow":
			update.Unshallows = append(update.Unshallows, id)
		case word == "NAK", word == "" && untilFlush:
			return update, nil
		}
	}
	if line, ok := errors.AsType[*pktline.ErrorLine](lines.Err()); ok {
		return update, refusal(line.Text)
	}
	if err := lines.Err(); err != nil {
		return update, err
	}
	return update, refusal("it hung up")
}

// negotiate asks how a request would change our shallow commits, and stops before any pack.
func (s *smart) negotiate(ctx context.Context, r request) (packp.ShallowUpdate, error) {
	reply, err := s.send(ctx, r, false)
	if err != nil {
		return packp.ShallowUpdate{}, err
	}
	defer func() { _ = reply.Close() }()
	return preamble(reply, true)
}

// fetch puts the pack for a request in the store. A transfer that breaks off is tried once more.
func (s *smart) fetch(ctx context.Context, r request) error {
	err := s.fetchOnce(ctx, r)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = s.fetchOnce(ctx, r)
	}
	if no, ok := errors.AsType[refusal](err); ok && r.filter == treeless && !no.ofWant() {
		s.noTreeless = true
	}
	return err
}

func (s *smart) fetchOnce(ctx context.Context, r request) error {
	reply, err := s.send(ctx, r, true)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Close() }()
	wire := &firstError{r: reply}
	var pack io.Reader = bufio.NewReader(wire)
	if _, err = preamble(pack, false); err == nil {
		if s.advertised.Capabilities.Supports(capability.Sideband64k) {
			pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
		}
		bands := &firstError{r: pack}
		if err = packfile.UpdateObjectStorage(s.store.Storage, bands); bands.err != nil {
			err = refusal(strings.TrimSpace(strings.TrimPrefix(bands.err.Error(), "unexpected error:")))
		} else if err != nil {
			err = fmt.Errorf("its pack cannot be stored: %w", err)
		}
	}
	if wire.err != nil {
		return wire.err
	}
	return err
}

// firstError keeps a reader's error, which the layers above it reword.
type firstError struct {
	r   io.Reader
	err error
}

func (f *firstError) Read(p []byte) (int, error) {
	n, err := f.r.Read(p)
	if f.err == nil && err != nil && !errors.Is(err, io.EOF) {
		f.err = err
	}
	return n, err
}
