package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/report/audit"
	kit "evidence/internal/testkit"
)

// wholeRecord is a copy of the project's own record, with its npm pins. The mirror lacks one
// of its upstreams, so a check of it exits 3.
func wholeRecord(t *testing.T) *kit.Project {
	p := ownRecord(t)
	p.Cache = os.Getenv("EVIDENCE_TEST_CACHE")
	if p.Cache == "" {
		kit.Skip(t, "it needs the npm pins: set EVIDENCE_TEST_CACHE to a cache that `evidence verify` has filled")
	}
	return p
}

func auditOf(p *kit.Project, exit int) *audit.Report {
	var result audit.Result
	p.JSON(&result, exit, "audit")
	return result.Audit
}

// highlighted joins the lines of some excerpts that back a claim.
func highlighted(excerpts ...audit.Excerpt) string {
	var texts []string
	for _, excerpt := range excerpts {
		for _, line := range excerpt.Lines {
			if line.Backs {
				texts = append(texts, line.Text)
			}
		}
	}
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

var (
	testInWords = regexp.MustCompile(`^when (\S+) is (.*)$`)
	noValue     = regexp.MustCompile(`^(not |of the type |present$|absent$|true$|false$|\d)`)
	pathInWords = regexp.MustCompile(`^(?:set (\S+): |when (\S+) is |\S+ ↔ (\S+)$)`)
	noKey       = regexp.MustCompile(`^(\d+|\*|\{.*\})$`)
)

// claimedWords reads from a claim's own words what its evidence must show.
func claimedWords(says string) []string {
	if test := testInWords.FindStringSubmatch(says); test != nil && !noValue.MatchString(test[2]) {
		return strings.Split(strings.ReplaceAll(test[2], `"`, ""), " or ")
	}
	path := says // of a route
	if match := pathInWords.FindStringSubmatch(says); match != nil {
		path = strings.Join(match[1:], "")
	}
	keys := slices.DeleteFunc(regexp.MustCompile(`[./:]`).Split(path, -1), noKey.MatchString)
	return keys[len(keys)-1:]
}

func TestTheAuditOfOurRecordShowsWhatItCites(t *testing.T) {
	t.Parallel()
	p := wholeRecord(t)
	report := auditOf(p, 3)
	contract, err := adapter.ParseContract(nil, "contract", adapter.BuiltIn)
	kit.Check(t, err)
	folded := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) } // as in a .proto

	quotes := map[string]string{} // by the place of their exception or span
	for name, content := range kit.Tree(t, filepath.Join(p.Dir, "research", "adapters")) {
		definition, err := adapter.Parse(strings.TrimSuffix(name, ".yaml"), "research/adapters/"+name, []byte(content), contract)
		kit.Check(t, err)
		for _, surface := range definition.Surfaces {
			for _, exception := range surface.Exceptions {
				quotes[exception.At.String()] = exception.Witness.Quote
			}
			for _, span := range surface.Spans {
				quotes["order "+span.At.String()] = span.Witness.Quote
			}
		}
	}
	holdsQuote := func(claim *audit.Claim, quote string) {
		if !strings.Contains(highlighted(claim.Excerpt), strings.Join(strings.Fields(quote), " ")) {
			t.Errorf("%s: %q is not in %q", claim.At, quote, highlighted(claim.Excerpt))
		}
	}
	for _, exception := range report.Exceptions {
		holdsQuote(&exception.Claim, quotes[exception.At.String()])
	}

	named := 0
	links := newLinkCheck(t)
	for _, surface := range report.Surfaces {
		for _, claim := range surface.Claims {
			links.check(claim)
			if claim.Grade != "declared" && claim.Reasons == nil {
				t.Errorf("%s: %s is %s, with no reason", claim.At, claim.Says, claim.Grade)
			}

			isFraming := claim.Says == "when exception is true" || claim.Says == "code ↔ event"
			switch {
			case claim.Grade == "observed" || claim.Upstream.Pin == "":
			case strings.HasPrefix(claim.Says, "its frames"):
				holdsQuote(claim, quotes["order "+claim.At.String()])
			case isFraming:
				kit.Contains(t, highlighted(claim.Excerpt), "throttlingException")
			case !strings.HasPrefix(claim.Says, "traffic departs"):
				shown := highlighted(claim.Excerpts()...)
				for _, word := range claimedWords(claim.Says) {
					named++
					if !strings.Contains(folded(shown), folded(word)) {
						t.Errorf("%s: %s is backed by %q", claim.At, claim.Says, shown)
					}
				}
			}
		}
	}
	t.Logf("%d names and values, %d exceptions, %d permalinks", named, len(report.Exceptions), links.count)
	kit.Equal(t, named > 500 && links.count > 300, true)
}

// linkCheck follows permalinks into the mirror, with git itself.
type linkCheck struct {
	t     *testing.T
	files map[string][]string
	count int
}

func newLinkCheck(t *testing.T) *linkCheck { return &linkCheck{t: t, files: map[string][]string{}} }

func (c *linkCheck) check(claim *audit.Claim) {
	for _, excerpt := range claim.Excerpts() {
		if excerpt.Link == "" {
			continue
		}
		lines, cited := c.follow(excerpt.Link)
		kit.Equal(c.t, cited, excerpt.Upstream.Line)
		for _, line := range excerpt.Lines {
			for piece := range strings.SplitSeq(line.Text, "…") {
				kit.Contains(c.t, lines[line.Number-1], strings.TrimSpace(piece))
			}
			if line.Backs {
				_, linked := c.follow(line.Link)
				kit.Equal(c.t, linked, line.Number)
				c.count++
			}
		}
	}
}

func (c *linkCheck) follow(link string) (lines []string, number int) {
	address, err := url.Parse(link)
	kit.Check(c.t, err)
	number, err = strconv.Atoi(strings.TrimPrefix(address.Fragment, "L"))
	kit.Check(c.t, err)

	if c.files[address.Path] == nil {
		repository, object, _ := strings.Cut(address.Path, "/blob/")
		mirror := &kit.Repo{T: c.t, Dir: kit.Shared(c.t, "upstream/"+address.Host+repository+".git")}
		content, err := mirror.Raw("", "cat-file", "blob", strings.Replace(object, "/", ":", 1))
		kit.Check(c.t, err)
		c.files[address.Path] = strings.Split(content+"\n", "\n")
	}
	return c.files[address.Path], number
}
