package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"evidence/internal/digest"
)

// version0 is the first protocol, in which a host begins with all its refs. An exchange that
// fetches a commit without its trees goes like this:
//
//	we:    want 0a1b..., deepen 1, filter tree:0, (flush), done
//	host:  shallow 0a1b..., (flush), NAK, (the pack)
type version0 struct {
	*packp.AdvRefs
}

// readVersion0 reads a host's refs and capabilities. An empty repository is no error.
func readVersion0(r io.Reader) (dialect, error) {
	advertised := packp.NewAdvRefs()
	connection := &errorRecorder{reader: r}
	err := advertised.Decode(connection)
	if line, isHosts := errors.AsType[*pktline.ErrorLine](err); isHosts {
		return nil, refusal(line.Text)
	}
	switch {
	case err == nil || errors.Is(err, packp.ErrEmptyAdvRefs):
		return version0{advertised}, nil
	case strings.Contains(err.Error(), "no space after hash"): // go-git's words for an id of over 40 digits
		return nil, errSHA256
	case connection.isOver:
		return nil, fmt.Errorf("its list of refs is cut off: %w", cmp.Or(connection.err, io.ErrUnexpectedEOF))
	default:
		return nil, err
	}
}

func (v version0) greetsWithRefs() bool { return true }
func (v version0) takesHaves() bool     { return false }
func (v version0) offersFilters() bool  { return v.Capabilities.Supports(capability.Filter) }
func (v version0) offersShallow() bool  { return v.Capabilities.Supports(capability.Shallow) }
func (v version0) hasSideBand() bool    { return v.Capabilities.Supports(capability.Sideband64k) }

func (v version0) listRefs(_ context.Context, _ transport, _ []string, refs *Refs) error {
	for name, id := range v.References {
		ref := Ref{Name: name, Commit: id, Object: id}
		if commit, isAnnotatedTag := v.Peeled[name]; isAnnotatedTag {
			ref.Commit = commit
		}
		refs.ByName[name] = ref
	}
	for _, symref := range v.Capabilities.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(symref, "HEAD:"); ok {
			refs.Default = target
		}
	}
	if v.Head != nil {
		refs.head = *v.Head
	}
	return nil
}

func (v version0) encode(req request) ([]byte, error) {
	upload := packp.NewUploadRequest()
	upload.Wants = slices.Clone(req.wants) // Encode sorts them in place
	upload.Filter = req.filter
	upload.Depth = packp.DepthCommits(req.depth)
	if !req.shallow.IsZero() {
		upload.Shallows = []digest.ID{req.shallow}
	}
	for _, useful := range usefulCapabilities(req) {
		if v.Capabilities.Supports(useful) {
			_ = upload.Capabilities.Set(useful) // none of these takes an argument
		}
	}

	var body bytes.Buffer
	if err := upload.Encode(&body); err != nil {
		return nil, err
	}
	if !req.preambleOnly { // the host sends no pack until it has read this
		body.Write(encodePacket("done"))
	}
	return body.Bytes(), nil
}

// usefulCapabilities lists what a request turns on, if the host has it.
func usefulCapabilities(req request) []capability.Capability {
	useful := []capability.Capability{
		capability.Sideband64k,
		capability.OFSDelta,
		capability.NoProgress,
		capability.Shallow,

		// They change nothing without a "have", but some hosts refuse a client that lacks them.
		capability.MultiACK,
		capability.MultiACKDetailed,
	}
	if req.filter != unfiltered {
		useful = append(useful, capability.Filter)
	}
	return useful
}

func (v version0) endsPreamble(req request, line packet) bool {
	return line.text == "NAK" || req.preambleOnly && line.isFlush
}
