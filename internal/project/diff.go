package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

// DiffRequest names a bump: one pin's move, or all that a branch has made since Base.
type DiffRequest struct {
	Pin string
	Move
	Base string
	Text bool
}

// Diff says what moving a pin would do. It writes nothing.
func (p *Project) Diff(ctx context.Context, req DiffRequest) (*report.Result, error) {
	old, err := p.pin(req.Pin)
	if err != nil {
		return nil, err
	}
	if req.Ref = cmp.Or(req.Ref, old.Ref); req.Ref == "" {
		return nil, usage("the pin %s is at a commit, and has no ref to follow", req.Pin).Fix("name one with --ref")
	}
	upstream := p.fetcher.Open(old, false)
	defer upstream.Close()
	b, err := p.preview(ctx, upstream, old, req.Move)
	if err != nil {
		return nil, err
	}
	r := &report.Result{Title: "Moving " + req.Pin}
	if b.tell(r); req.Text {
		r.Diff = b.text()
	}
	if b.after.Revision() == old.Revision() {
		r.Close("the pin is there already; `evidence outdated` looks for newer refs")
	}
	return r, nil
}

// preview works out a move without recording it.
func (p *Project) preview(ctx context.Context, upstream fetch.Upstream, old *ledger.Pin, m Move) (*bump, error) {
	content, found := p.loadPin(ctx, old, anyhow)
	if content == nil {
		return nil, found.Err()
	}
	next, err := fetchAt(ctx, upstream, old, m)
	if err != nil {
		return nil, err
	}
	return p.bump(ctx, newLoaded(old, content), next), nil
}

// DiffBase says what the bumps of this branch do, from where it left a revision of the project's own repository.
func (p *Project) DiffBase(ctx context.Context, req DiffRequest) (*report.Result, error) {
	read, err := p.atBase(ctx, req.Base)
	if err != nil {
		return nil, err
	}
	base := ledger.New()
	if data, err := read(p.folder.Ledger); err == nil {
		if base, err = ledger.Parse(req.Base+":"+p.folder.Ledger, data); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if err := p.nothing(); err != nil {
		return nil, err
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(base.Names(), p.PinNames()...))))
	if req.Pin != "" {
		if _, err := p.pin(req.Pin); err != nil && base.Pins[req.Pin] == nil {
			return nil, err
		}
		names = []string{req.Pin}
	}
	r := &report.Result{Title: "Pins changed since " + req.Base}
	for _, name := range names {
		old, now := base.Pins[name], p.ledger.Pins[name]
		switch {
		case now == nil:
			r.Say("%s is removed", name)
		case old == nil || doc.Compact(old) != doc.Compact(now):
			p.review(ctx, r, read, old, now, req.Text)
		}
	}
	if r.Lines == nil {
		r.Close("no pin has changed")
	}
	return r, nil
}

// review adds one pin's change to a result.
func (p *Project) review(ctx context.Context, r *report.Result, read func(string) ([]byte, error), old, now *ledger.Pin, text bool) {
	watch := func(format string, args ...any) {
		f := finding.New(finding.ChangeNotable, format, args...).Rated(finding.Warning).In(now.At)
		f.Pin = now.Name
		r.Add(f)
	}
	if now.AllowUnreachable && (old == nil || !old.AllowUnreachable || old.Commit != now.Commit) {
		watch("%s is exempted from being on one of upstream's branches or tags", now.Name)
	}
	var before *loaded
	if old == nil {
		r.Say("%s is new: %s at %s", now.Name, now.Source(), now.Short())
	} else {
		r.Say("%s goes from %s to %s", now.Name, old.Short(), now.Short())
		if old.Source() != now.Source() {
			watch("%s now comes from %s, and came from %s", now.Name, now.Source(), old.Source())
		}
		content, err := fetch.ReadVendored(read, old)
		if err != nil {
			var found finding.List
			content, found = p.loadPin(ctx, old, anyhow)
			r.Add(found...)
		}
		if content != nil {
			before = newLoaded(old, content)
		}
	}
	content, found := p.loadPin(ctx, now, asCommitted)
	if r.Add(found...); content == nil {
		return
	}
	b := p.bump(ctx, before, newLoaded(now, content))
	if b.tell(r); text && before != nil {
		r.Diff += b.text()
	}
}

// atBase returns a reader of the project's files where HEAD left a revision.
func (p *Project) atBase(ctx context.Context, rev string) (func(string) ([]byte, error), error) {
	git := func(args ...string) ([]byte, error) {
		cmd := subprocess.Command(ctx, subprocess.Git, "git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
		cmd.Dir = p.folder.Dir
		return cmd.Output()
	}
	commit, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, finding.New(finding.CheckIncomplete, "could not read %s: git is not installed", rev)
	} else if err != nil {
		return nil, usage("the project's git repository has no revision %s", rev).Fix("fetch it first; a shallow checkout in CI lacks other branches")
	}
	if fork, err := git("merge-base", strings.TrimSpace(string(commit)), "HEAD"); err == nil {
		commit = fork
	}
	return func(name string) ([]byte, error) {
		object := strings.TrimSpace(string(commit)) + ":./" + name
		if _, err := git("rev-parse", "--verify", "--quiet", object); err != nil {
			return nil, fs.ErrNotExist
		}
		data, err := git("cat-file", "blob", object)
		if err != nil {
			return nil, finding.New(finding.CheckIncomplete, "could not read %s at %s: %v", name, rev, err)
		}
		return data, nil
	}, nil
}
