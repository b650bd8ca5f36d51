package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

func TestTheReadmeRuns(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(kit.Read(t, kit.Repository("README.md")), "## Your first five minutes")
	section, _, _ = strings.Cut(section, "\n## ")
	if commands := followPage(realProject(t), section); commands < 5 {
		t.Errorf("only %d commands were found", commands)
	}
}

func TestTheReadmeStartsWithAPathThatWorks(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(kit.Read(t, kit.Repository("README.md")), "## One minute")
	section, _, _ = strings.Cut(section, "\n## ")
	kit.Equal(t, followPage(realProject(t), section), 2)
}

func TestTheReadmeChecksATypeOfOurOwn(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(kit.Read(t, kit.Repository("README.md")), "## Check the types")
	section, _, _ = strings.Cut(section, "\n## ")
	p := realProject(t)
	p.Write(kit.Files{"llm/types.go": "package llm\n\ntype ChatResponse struct{ Done bool }\n\n" +
		"type ChatRequest struct{ Options Options `json:\"options\"` }\n\n" +
		"type Options struct {\n\tSeed int `json:\"seed\"`\n\tThink bool `json:\"think\"`\n}\n"})
	kit.Equal(t, followPage(p, section), 2)

	_, shown, _ := strings.Cut(section, "```text\n")
	shown, _, _ = strings.Cut(shown, "```")
	for line := range strings.Lines(shown) {
		kit.Contains(t, p.Run(2, "verify"), line)
	}
}

// Every page goes on from the project that "Getting started" makes.
func TestTheManualRuns(t *testing.T) {
	pages := kit.Tree(t, kit.Repository("docs"))
	const firstPage = "getting-started.md"
	for name, page := range pages {
		if !strings.Contains(page, "```console") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := kit.NewProject(t)
			kit.Check(t, makeExample(p.Dir))
			p.Dir = filepath.Join(p.Dir, "project")
			commands := followPage(p, pages[firstPage])
			if name != firstPage {
				commands = followPage(p, page)
			}
			if commands == 0 {
				t.Error("no command was found")
			}
		})
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)(?: (file|append)=(\\S+))?\n(.*?)^```")
	exitComment = regexp.MustCompile(`# exits (\d)`)
)

// followPage does what a reader of a page would, and counts the commands that it ran.
func followPage(p *kit.Project, page string) (commands int) {
	p.T.Helper()
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		language, action, file, text := block[1], block[2], block[3], block[4]
		switch {
		case action == "file":
			p.Write(kit.Files{file: text})
		case action == "append":
			p.Write(kit.Files{file: p.Read(file) + text})
		case language == "sh":
			for line := range strings.Lines(text) {
				runAsShown(p, line, "…")
				commands++
			}
		case language == "console":
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(text, -1)[1:] {
				line, shown, _ := strings.Cut(step, "\n")
				runAsShown(p, line, shown)
				commands++
			}
		}
	}
	return commands
}

// runAsShown runs a line in the shell. It must exit 0 unless its comment says
// otherwise, and print what is shown, in which … stands for anything.
func runAsShown(p *kit.Project, line, shown string) {
	p.T.Helper()
	if strings.HasPrefix(line, "perl ") {
		kit.Program(p.T, "perl")
	}
	wantExit := 0
	if comment := exitComment.FindStringSubmatch(line); comment != nil {
		wantExit, _ = strconv.Atoi(comment[1])
	}
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = p.Dir
	cmd.Env = p.Command().Env
	printed, _ := cmd.CombinedOutput()

	pattern := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*") + `$`)
	if cmd.ProcessState.ExitCode() != wantExit || !pattern.Match(printed) {
		p.T.Fatalf("$ %s\n%s(exit %d), where the page shows:\n%s(exit %d)", line, printed, cmd.ProcessState.ExitCode(), shown, wantExit)
	}
}

var (
	markdownLink = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9 -]`)
)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob(kit.Repository("docs", "*.md"))
	kit.Check(t, err)
	for _, page := range append(pages, kit.Repository("README.md")) {
		for _, link := range markdownLink.FindAllStringSubmatch(kit.Read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			anchors := anchorsOf(kit.Read(t, target))
			if anchor := link[2]; anchor != "" && !anchors[anchor] {
				t.Errorf("%s links to #%s, which %s lacks", filepath.Base(page), anchor, filepath.Base(target))
			}
		}
	}
}

// anchorsOf spells a page's headings as GitHub does in an address.
func anchorsOf(page string) map[string]bool {
	anchors := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors[strings.ReplaceAll(words, " ", "-")] = true
	}
	return anchors
}
