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
	reply, err := s.send(ctx, req)
	if err != nil {
		return packp.ShallowUpdate{}, err
	}
	defer func() { _ = reply.Close() }()

	connection := &errorRecorder{reader: reply}
	buffered := bufio.NewReader(connection)
	update, err := readPreamble(buffered, s.dialect, req)
	if err == nil {
		err = s.readPack(buffered, use)
	}
	if connection.err != nil {
		return update, connection.err // whatever else went wrong followed from this
	}
	return update, err
}

// send refuses on the host's behalf a request that it is known not to take.
func (s *smart) send(ctx context.Context, req request) (io.ReadCloser, error) {
	switch {
	case len(req.wants) == 0:
		return nil, refusal("it has no branch or tag")
	case !s.offersFilter(req.filter):
		return nil, refusal("it does not offer the filter " + req.filter)
	case req.depth > 0 && !s.dialect.offersShallow():
		return nil, refusal("it does not offer shallow fetches")
	}
	body, err := s.dialect.encode(req)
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

// readPreamble reads the lines that come before a pack, and keeps those that say where our history
// is cut off. On an error it still returns what it has read.
func readPreamble(reply io.Reader, spoken dialect, req request) (packp.ShallowUpdate, error) {
	var update packp.ShallowUpdate
	for {
		line, err := readPacket(reply)
		if errors.Is(err, io.EOF) {
			return update, refusal("it hung up")
		}
		if err != nil || spoken.endsPreamble(req, line) {
			return update, err
		}

		word, rest, _ := strings.Cut(line.text, " ")
		id, _ := digest.ParseID(rest)
		switch word {
		case "shallow":
			update.Shallows = append(update.Shallows, id)
		case "unshallow":
			update.Unshallows = append(update.Unshallows, id)
		}
	}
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
