// Package tracker keeps one GitHub issue in step with one recurring check.
package tracker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"evidence/internal/digest"
	"evidence/internal/fetch/hub"
	"evidence/internal/fetch/web"
	"evidence/internal/finding"
	"evidence/internal/report"
)

var ownerAndRepo = regexp.MustCompile(`^([\w-]+)/([\w.-]*[\w-])$`)

// Tracker is the issue of one check in one repository.
type Tracker struct {
	owner  string
	repo   string
	check  string
	issues *github.IssuesService
}

// New returns the tracker of a check, such as "verify --upstream". Each
// check has its own issue, so that a narrow run never closes a wider one's.
func New(repository, check string) (*Tracker, error) {
	match := ownerAndRepo.FindStringSubmatch(repository)
	if match == nil {
		return nil, finding.New(finding.InputInvalid, "--track-issue takes OWNER/REPO")
	}
	return &Tracker{owner: match[1], repo: match[2], check: check}, nil
}

// Update opens or refreshes the issue when the check fails, and closes it when
// the check holds. It returns nil if there is no issue to speak of.
func (t *Tracker) Update(ctx context.Context, outcome report.Outcome) (*report.Issue, error) {
	exit := outcome.Findings.Exit()
	if exit != finding.ExitFails && exit != finding.ExitHolds {
		return nil, nil // a check that could not run shows neither drift nor recovery
	}

	site, err := hub.Own()
	if err != nil {
		return nil, t.failed(site, err)
	}
	if site.Token == "" {
		return nil, t.failed(site, errors.New("neither GITHUB_TOKEN nor GH_TOKEN is set"))
	}
	t.issues = site.Client(web.NewClient(nil)).Issues

	issue, err := t.update(ctx, outcome)
	if err != nil {
		return nil, t.failed(site, err)
	}
	return issue, nil
}

func (t *Tracker) failed(site hub.Site, err error) error {
	return finding.New(finding.CheckIncomplete,
		"could not track the issue in %s/%s: %v", t.owner, t.repo, site.Explain(err))
}

func (t *Tracker) update(ctx context.Context, outcome report.Outcome) (*report.Issue, error) {
	open, err := t.findOpen(ctx)
	if err != nil {
		return nil, err
	}
	if outcome.Findings.Holds() {
		return t.recovered(ctx, open, outcome.Skipped)
	}
	return t.drifted(ctx, open, t.body(outcome.Findings))
}

// drifted makes sure that an issue is open, and has the given body.
func (t *Tracker) drifted(ctx context.Context, open *github.Issue, body string) (*report.Issue, error) {
	if open == nil {
		request := &github.IssueRequest{Title: new(t.title()), Body: &body}
		created, _, err := t.issues.Create(ctx, t.owner, t.repo, request)
		return t.did("opened", created), err
	}
	if open.GetBody() == body {
		return t.did("kept", open), nil
	}
	_, _, err := t.issues.Edit(ctx, t.owner, t.repo, open.GetNumber(), &github.IssueRequest{Body: &body})
	return t.did("refreshed", open), err
}

// recovered closes the issue, unless that reports a rule which this run skipped.
func (t *Tracker) recovered(ctx context.Context, open *github.Issue, skipped []finding.Rule) (*report.Issue, error) {
	if open == nil {
		return nil, nil
	}
	for _, rule := range skipped {
		if strings.Contains(open.GetBody(), report.Code(string(rule))) {
			return t.did("kept", open), nil
		}
	}
	request := &github.IssueRequest{State: new("closed"), StateReason: new("completed")}
	_, _, err := t.issues.Edit(ctx, t.owner, t.repo, open.GetNumber(), request)
	return t.did("closed", open), err
}

func (t *Tracker) did(action string, issue *github.Issue) *report.Issue {
	return &report.Issue{Action: action, Number: issue.GetNumber(), Repository: t.owner + "/" + t.repo}
}

// marker is the hidden first line by which the issue is found again, whatever becomes of its title.
func (t *Tracker) marker() string {
	return "<!-- evidence:" + digest.SHA256([]byte(t.check))[:16] + " -->"
}

func (t *Tracker) title() string {
	return fmt.Sprintf("%.200s", "Upstream drift: evidence "+report.Plain(t.check)) // GitHub refuses a long title
}

func (t *Tracker) body(findings finding.List) string {
	isNote := func(f finding.Finding) bool { return f.Severity == finding.Note }
	drift := report.New(&report.Outcome{Findings: slices.DeleteFunc(slices.Clone(findings), isNote)})

	var body strings.Builder
	body.WriteString(t.marker() + "\n")
	_ = drift.Write(&body, report.Options{Format: report.FormatMarkdown}) // memory does not fail
	command := report.Code("evidence " + t.check)
	fmt.Fprintf(&body, "%s keeps this issue up to date, and closes it once the check holds.\n", command)
	return body.String()
}

// findOpen is the oldest open issue that is ours, or nil.
func (t *Tracker) findOpen(ctx context.Context) (*github.Issue, error) {
	options := &github.IssueListByRepoOptions{
		State:       "open",
		Direction:   "asc",
		ListOptions: github.ListOptions{PerPage: 100, Page: 1},
	}
	for options.Page != 0 {
		page, response, err := t.issues.ListByRepo(ctx, t.owner, t.repo, options)
		if err != nil {
			return nil, err
		}
		for _, issue := range page {
			hasMarker := strings.HasPrefix(issue.GetBody(), t.marker())
			if hasMarker && !issue.IsPullRequest() && !byStranger(issue) {
				return issue, nil
			}
		}
		options.Page = response.NextPage
	}
	return nil, nil
}

var trustedAuthors = []string{"", "OWNER", "MEMBER", "COLLABORATOR"}

// byStranger matters because anyone can copy the marker into an issue of their own.
func byStranger(issue *github.Issue) bool {
	return issue.GetUser().GetType() != "Bot" && !slices.Contains(trustedAuthors, issue.GetAuthorAssociation())
}
