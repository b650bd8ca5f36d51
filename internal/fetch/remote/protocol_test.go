package remote

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"evidence/internal/digest"
	kit "evidence/internal/testkit"
)

const (
	commitHex = "1111111111111111111111111111111111111111"
	tagHex    = "2222222222222222222222222222222222222222"
)

// message is some lines, and the flush after them.
func message(lines ...string) string {
	var encoded []byte
	for _, line := range lines {
		encoded = append(encoded, encodePacket(line)...)
	}
	return string(encoded) + flushLine
}

// scriptedHost greets with one text, and answers every request with another.
type scriptedHost struct {
	greeting, reply string
}

func (h scriptedHost) greet(context.Context) (dialect, string, error) {
	spoken, err := readGreeting(strings.NewReader(h.greeting))
	return spoken, "", err
}

func (h scriptedHost) exchange(context.Context, []byte) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(h.reply)), nil
}

// listings has the same repository in each version of the protocol.
var listings = map[string]scriptedHost{
	"version 0": {
		greeting: message("# service=git-upload-pack") + message(
			commitHex+" HEAD\x00side-band-64k shallow filter symref=HEAD:refs/heads/main",
			commitHex+" refs/heads/main",
			tagHex+" refs/tags/v1",
			commitHex+" refs/tags/v1^{}",
		),
	},
	"version 2": {
		greeting: message("version 2", "ls-refs", "fetch=shallow filter", "object-format=sha1"),
		reply: message(
			commitHex+" HEAD symref-target:refs/heads/main",
			commitHex+" refs/heads/main",
			tagHex+" refs/tags/v1 peeled:"+commitHex,
		),
	},
}

func (h scriptedHost) refs(ctx context.Context) (*Refs, error) {
	spoken, _, err := h.greet(ctx)
	if err != nil {
		return nil, err
	}
	refs := &Refs{ByName: map[string]Ref{}}
	return refs, spoken.listRefs(ctx, h, nil, refs)
}

// A list that stops short must not pass for a whole one, in which a ref would be absent.
func TestAListOfRefsIsWholeOrAnError(t *testing.T) {
	commit, _ := digest.ParseID(commitHex)
	tag, _ := digest.ParseID(tagHex)
	for name, host := range listings {
		t.Run(name, func(t *testing.T) {
			refs, err := host.refs(t.Context())
			kit.Check(t, err)
			kit.Equal(t, refs.Own(), []Ref{
				{Name: "refs/heads/main", Commit: commit, Object: commit},
				{Name: "refs/tags/v1", Commit: commit, Object: tag},
			})

			for _, text := range []*string{&host.reply, &host.greeting} {
				for *text != "" {
					*text = (*text)[:len(*text)-1]
					if _, err := host.refs(t.Context()); !errors.Is(err, io.ErrUnexpectedEOF) {
						t.Fatalf("%q gives %v", *text, err)
					}
				}
			}
		})
	}
}

func FuzzRefs(f *testing.F) {
	for _, host := range listings {
		f.Add(host.greeting, host.reply)
	}
	f.Add(flushLine, "")
	f.Add(message("ERR access denied"), "")
	f.Fuzz(func(t *testing.T, greeting, reply string) {
		refs, err := scriptedHost{greeting: greeting, reply: reply}.refs(t.Context())
		if err != nil {
			return
		}
		for name, ref := range refs.ByName {
			if ref.Name != name || !strings.Contains(greeting+reply, name) {
				t.Errorf("%q is listed as %q", ref.Name, name)
			}
		}
	})
}

// A commit counts as reached when the host unshallows it, so no other reply may say so.
func FuzzPreamble(f *testing.F) {
	f.Add(message("shallow "+tagHex, "unshallow "+commitHex)+message("NAK", "\x01PACK"), false)
	f.Add(message("unshallow "+commitHex), true)
	f.Add("0011shallow-info\n"+delimiterLine+message("packfile", "\x02progress", "\x03fatal"), false)
	f.Add(message("ERR not our ref"), false)

	var hosts []*smart
	for _, listing := range listings {
		spoken, _, err := listing.greet(f.Context())
		kit.Check(f, err)
		hosts = append(hosts, &smart{dialect: spoken})
	}
	commit, _ := digest.ParseID(commitHex)
	discard := func(pack io.Reader) error {
		_, err := io.Copy(io.Discard, pack)
		return err
	}

	f.Fuzz(func(t *testing.T, reply string, preambleOnly bool) {
		req := request{wants: []digest.ID{commit}, depth: 1, preambleOnly: preambleOnly}
		for _, host := range hosts {
			host.transport = scriptedHost{reply: reply}
			update, _ := host.withPack(t.Context(), req, discard)
			if len(update.Unshallows) > strings.Count(reply, "unshallow") {
				t.Errorf("it read %v", update.Unshallows)
			}
		}
	})
}
