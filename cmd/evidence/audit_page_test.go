package main

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	kit "evidence/internal/testkit"
	"evidence/internal/testkit/browser"
)

const (
	visibleClaims = `[...document.querySelectorAll(".claim")].filter((c) => c.checkVisibility()).length`
	filterWords   = `document.getElementById("words").value`
	background    = `getComputedStyle(document.body).backgroundColor`
	white         = "rgb(255, 255, 255)"

	// The target of the address is in view, and none of it is under the bar.
	targetIsClear = `(() => {
		const target = document.getElementById(location.hash.slice(1).split("?")[0]);
		const top = target.getBoundingClientRect().top;
		return target.checkVisibility() && top >= document.getElementById("bar").getBoundingClientRect().bottom &&
			top < innerHeight;
	})()`
)

// auditPage writes the audit of a project, and gives its path.
func auditPage(p *kit.Project, exit int, names ...string) string {
	p.Run(exit, append([]string{"audit", "-o", "audit.html"}, names...)...)
	return filepath.Join(p.Dir, "audit.html")
}

func TestTheAuditPageInABrowser(t *testing.T) {
	w := audited(t)
	tab := browser.New(t)
	page := auditPage(w.Project, 0)

	// Upstream's markup is shown as text: it runs nothing and loads nothing.
	tab.Open(page + "#s-parrot/say")
	kit.Equal(t, tab.Eval(`document.title`), "Evidence audit: holds: 1 warning")
	kit.Equal(t, tab.Eval(`document.images.length`), 0.0)
	kit.Equal(t, tab.Eval(`document.scripts.length`), 1.0)
	kit.Equal(t, tab.Eval(`performance.getEntriesByType("resource").length`), 0.0)
	kit.Equal(t, tab.Eval("document.body.innerText.includes(`"+markup+"`)"), true)
	kit.Equal(t, tab.Eval(visibleClaims), 8.0)

	// It opens on the warning, and the claims that hold are folded away.
	tab.Open(page)
	kit.Equal(t, tab.Eval(visibleClaims), 0.0)
	kit.Equal(t, tab.Eval(`document.querySelector("#attention .item").getBoundingClientRect().bottom < innerHeight`), true)

	// The filter works from the keyboard, by words and by grade, and opens the group that has a match.
	tab.Do(chromedp.KeyEvent("/"), chromedp.KeyEvent("\bset quiet"))
	kit.Equal(t, tab.Eval(visibleClaims), 1.0)
	kit.Equal(t, tab.Eval(`location.hash`), "#?q=set+quiet")
	tab.Do(chromedp.KeyEvent(" nonsense"))
	kit.Equal(t, tab.Eval(`document.getElementById("nothing").checkVisibility()`), true)
	tab.Open(page)
	tab.Do(chromedp.KeyEvent("/\b\t"), chromedp.KeyEvent("u"))
	kit.Equal(t, tab.Eval(visibleClaims), 1.0)
	kit.Equal(t, tab.Eval(`location.hash`), "#?grade=unproven")

	// An address that is nonsense, or holds markup, is only a filter.
	tab.Open(page + "#%E0%A4?q=%3Cimg+src%3Dx%3E&grade=%3Cb%3E")
	kit.Equal(t, tab.Eval(filterWords), "<img src=x>")
	kit.Equal(t, tab.Eval(`document.images.length`), 0.0)

	// The theme follows the system, until its button is pressed.
	kit.Equal(t, tab.Eval(background), white)
	tab.PreferDark()
	kit.Equal(t, tab.Eval(background), "rgb(20, 23, 28)")
	tab.Do(chromedp.Focus("#theme"), chromedp.KeyEvent("\r"))
	kit.Equal(t, tab.Eval(background), white)

	// Without JavaScript, a link still leads into a closed group, and the filter is not there.
	claim := tab.Eval(`document.querySelector(".claim").id`).(string)
	tab.ForbidScripts()
	tab.Open(page + "#" + claim)
	kit.Equal(t, tab.Eval(visibleClaims), 8.0)
	kit.Equal(t, tab.Eval(`document.getElementById("filter").checkVisibility()`), false)
}

func TestAReviewerFindsTheWayThroughARealAudit(t *testing.T) {
	t.Parallel()
	page := auditPage(wholeRecord(t), 3)
	tab := browser.New(t)
	const cancel = `#capabilities a[href^="#claim-codex.responses"]`

	t.Run("every link leads somewhere, and every entry has one", func(t *testing.T) {
		tab := tab.In(t)
		tab.Open(page)
		kit.Equal(t, tab.Eval(`[...document.querySelectorAll('a[href^="#"]')].map((a) => a.hash.slice(1))
			.filter((id) => !id.startsWith("?") && !document.getElementById(decodeURIComponent(id))).join()`), "")
		kit.Equal(t, tab.Eval(`((ids) => ids.length - new Set(ids).size)([...document.querySelectorAll("[id]")].map((e) => e.id))`), 0.0)
		for _, entries := range []string{".claim", ".pin", "#exceptions .item", "#attention .item", "#captures .item"} {
			linked := `[...document.querySelectorAll("` + entries + `")].map((e) => e.querySelector("a.self").hash === "#" + e.id)`
			kit.Equal(t, tab.Eval(`((all) => all.length > 0 && !all.includes(false))(`+linked+`)`), true)
		}
		kit.Equal(t, tab.Eval(`document.documentElement.scrollHeight < 8000`), true)
	})

	t.Run("the filter survives Back and a reload, and a jump clears it", func(t *testing.T) {
		tab := tab.In(t)
		tab.Open(page)
		tab.Do(chromedp.KeyEvent("/"), chromedp.KeyEvent("\bcodex/responses cancel"))
		matches := tab.Eval(visibleClaims)
		kit.Equal(t, matches.(float64) > 0, true)
		tab.Do(chromedp.Reload())
		kit.Equal(t, tab.Eval(filterWords), "codex/responses cancel")
		kit.Equal(t, tab.Eval(visibleClaims), matches)

		// The first cell is the surface's own route, which the filter hides.
		tab.Do(chromedp.Click(chromedp.CSS(cancel)))
		kit.Equal(t, tab.Eval(filterWords), "")
		kit.Equal(t, tab.Eval(targetIsClear), true)
		tab.Go("-1")
		kit.Equal(t, tab.Eval(filterWords), "codex/responses cancel")
		kit.Equal(t, tab.Eval(visibleClaims), matches)

		// The second is the route that cancels, which the filter shows.
		tab.Eval(`document.querySelectorAll('` + cancel + `')[1].focus() ?? true`)
		tab.Do(chromedp.KeyEvent(kb.Enter))
		kit.Equal(t, tab.Eval(filterWords), "codex/responses cancel")
		kit.Equal(t, tab.Eval(targetIsClear), true)
		kit.Contains(t, tab.Eval(`document.activeElement.textContent`).(string), "POST /v1/responses/{response_id}/cancel")

		// All the typing was one step.
		tab.Go("-2")
		kit.Equal(t, tab.Eval(filterWords), "")
	})

	for name, width := range map[string]int64{"desk": 1200, "phone": 360} {
		t.Run("a link that is opened lands clear of the bar on a "+name, func(t *testing.T) {
			tab := tab.In(t)
			tab.Do(chromedp.EmulateViewport(width, 700))
			tab.Open(page)
			for _, entries := range []string{".claim", ".pin", "#exceptions .item", "#notes .item"} {
				id := tab.Eval(`document.querySelectorAll("` + entries + `")[5].id`).(string)
				tab.Open(page + "#" + id + "?q=nothing-has-this")
				tab.Eval(browser.Painted)
				kit.Equal(t, tab.Eval(targetIsClear), true)
			}
			tab.Eval(`document.querySelectorAll("details").forEach((group) => group.open = true) ?? true`)
			kit.Equal(t, tab.Eval(`document.documentElement.scrollWidth`).(float64), float64(width))
		})
	}
}

func TestThePrintedAudit(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	page := auditPage(p, 0, "ollama")
	toText := kit.Program(t, "pdftotext")
	toImage := kit.Program(t, "pdftoppm")
	tab := browser.New(t)
	tab.PreferDark()
	tab.Open(page)
	printed := filepath.Join(p.Dir, "audit.pdf")
	kit.Check(t, os.WriteFile(printed, tab.PDF(), 0o600))

	// All that the page has is on paper, even in a closed group or in a column that needs scrolling.
	text, err := exec.Command(toText, "-raw", printed, "-").Output()
	kit.Check(t, err)
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	onPaper := squeezed(string(text))
	for _, selector := range []string{"th", "summary", ".claim code", "mark", "dd code", ".reason", "#notes b"} {
		all := tab.Eval(`[...document.querySelectorAll("` + selector + `")].map((e) => e.textContent)`).([]any)
		kit.Equal(t, len(all) > 0, true)
		for _, part := range all {
			if !strings.Contains(onPaper, squeezed(part.(string))) {
				t.Errorf("the paper lacks %q", part)
			}
		}
	}
	kit.Equal(t, tab.Eval(visibleClaims), 0.0) // the groups are closed again

	// The paper is white, and has the highlights.
	kit.Check(t, exec.Command(toImage, "-png", "-r", "40", printed, filepath.Join(p.Dir, "sheet")).Run())
	sheets, _ := filepath.Glob(filepath.Join(p.Dir, "sheet*.png"))
	colours := map[[3]uint32]int{}
	total := 0
	for _, sheet := range sheets {
		image, err := png.Decode(strings.NewReader(kit.Read(t, sheet)))
		kit.Check(t, err)
		size := image.Bounds().Size()
		total += size.X * size.Y
		for i := range size.X * size.Y {
			red, green, blue, _ := image.At(i%size.X, i/size.X).RGBA()
			colours[[3]uint32{red >> 8, green >> 8, blue >> 8}]++
		}
	}
	kit.Equal(t, colours[[3]uint32{0xff, 0xff, 0xff}] > total/2, true)
	kit.Equal(t, colours[[3]uint32{0xff, 0xf3, 0xc4}] > 0, true)
}

func TestALargeAuditShowsItsMatchesInTwoSteps(t *testing.T) {
	w := pinned(t)
	const binding = "        - {when: {type: word}, fields: {text: text}}\n"
	w.Edit(definitionFile, "        when: {type: word}\n        fields: {text: text}\n", strings.Repeat(binding, 5000))
	w.Run(0, "generate")
	page := auditPage(w.Project, 0)
	tab := browser.New(t)

	tab.Open(page + "#?q=when+output_delta")
	kit.Contains(t, tab.Eval(`document.getElementById("shown").textContent`).(string), "5000 of 10006 claims")
	kit.Equal(t, tab.Eval(visibleClaims), 200.0)
	tab.Do(chromedp.Click(chromedp.CSS("#more")))
	kit.Equal(t, tab.Eval(`document.querySelectorAll("details[open] .claim:not([hidden])").length`), 5000.0)

	tab.Open(page + "#" + tab.Eval(`document.querySelectorAll(".claim")[7000].id`).(string))
	tab.Eval(browser.Painted)
	kit.Equal(t, tab.Eval(targetIsClear), true)
}
