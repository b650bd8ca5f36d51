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

var repository = regexp.MustCompile(`^([\w-]+)/([\w.-]*[\w-])$`)

// Tracker is the issue of one check in one repository.
type Tracker struct {
	owner, repo string
	check       string
}

// New returns the tracker of a check, such as "verify --upstream". Each
// check has its own issue, so that a narrow run never closes a wider one's.
func New(target, check string) (*Tracker, error) {
	m := repository.FindStringSubmatch(target)
	if m == nil {
		return nil, finding.New(finding.InputInvalid, "--track-issue takes OWNER/REPO")
	}
	return &Tracker{m[1], m[2], check}, nil
}

func (t *Tracker) marker() string {
	return "<!-- evidence:" + digest.SHA256([]byte(t.check))[:16] + " -->"
}

// Update opens or refreshes the issue on drift, and closes it on recovery. It adds what it did to the result.
func (t *Tracker) Update(ctx context.Context, r *report.Result) {
	exit := r.Findings.Exit()
	if exit != finding.ExitFails && exit != finding.ExitHolds {
		return
	}
	site, err := hub.Own()
	if err == nil && site.Token == "" {
		err = errors.New("neither GITHUB_TOKEN nor GH_TOKEN is set")
	}
	var action string
	var number int
	if err == nil {
		action, number, err = t.update(ctx, site.Client(web.NewClient(nil)).Issues, r, exit == finding.ExitFails)
	}
	if err != nil {
		r.Add(finding.New(finding.CheckIncomplete, "could not track the issue in %s/%s: %v", t.owner, t.repo, site.Explain(err)))
	} else if action != "" {
		r.Close("%s the issue %s/%s#%d", action, t.owner, t.repo, number)
		r.Set("issue", map[string]any{"action": action, "number": number})
	}
}

func (t *Tracker) update(ctx context.Context, issues *github.IssuesService, r *report.Result, drifts bool) (action string, number int, err error) {
	open, err := t.find(ctx, issues)
	if err != nil {
		return "", 0, err
	}
	var body strings.Builder
	body.WriteString(t.marker() + "\n")
	drift := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note })
	_ = report.Write(&body, &report.Result{Findings: drift}, report.Options{Format: report.Markdown}) // to memory
	fmt.Fprintf(&body, "%s keeps this issue up to date, and closes it once the check holds.\n", report.Code("evidence "+t.check))
	change := &github.IssueRequest{Body: new(body.String())}
	switch {
	case open == nil && !drifts:
		return "", 0, nil
	case open == nil:
		title := []rune("Upstream drift: evidence " + report.Plain(t.check))
		change.Title = new(string(title[:min(len(title), 200)]))
		created, _, err := issues.Create(ctx, t.owner, t.repo, change)
		return "opened", created.GetNumber(), err
	case drifts && open.GetBody() == body.String(), !drifts && slices.ContainsFunc(r.Skipped, func(rule finding.Rule) bool { return strings.Contains(open.GetBody(), report.Code(string(rule))) }):
		return "kept", open.GetNumber(), nil
	case drifts:
		action = "refreshed"
	default:
		action, change = "closed", &github.IssueRequest{State: new("closed"), StateReason: new("completed")}
	}
	_, _, err = issues.Edit(ctx, t.owner, t.repo, open.GetNumber(), change)
	return action, open.GetNumber(), err
}

// find is the oldest open issue with the marker, unless a stranger wrote it.
func (t *Tracker) find(ctx context.Context, issues *github.IssuesService) (*github.Issue, error) {
	options := &github.IssueListByRepoOptions{State: "open", Direction: "asc", ListOptions: github.ListOptions{PerPage: 100, Page: 1}}
	for options.Page != 0 {
		page, resp, err := issues.ListByRepo(ctx, t.owner, t.repo, options)
		if err != nil {
			return nil, err
		}
		for _, issue := range page {
			stranger := issue.GetUser().GetType() != "Bot" && !slices.Contains([]string{"", "OWNER", "MEMBER", "COLLABORATOR"}, issue.GetAuthorAssociation())
			if !issue.IsPullRequest() && !stranger && strings.HasPrefix(issue.GetBody(), t.marker()) {
				return issue, nil
			}
		}
		options.Page = resp.NextPage
	}
	return nil, nil
}
