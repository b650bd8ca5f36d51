package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	kit "evidence/internal/testkit"
)

const markup = `</pre><img src=x onerror="document.title='ran'"> | @team`

// audited is a project whose upstream has markup beside a line that backs a claim.
func audited(t *testing.T) *world {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": editedSpec(t, "text: {type: string}", "text: {type: string} # "+markup)})
	w.upstream.Git("clone", "-q", "--bare", ".", filepath.Join(w.root, "github.com", "acme", "parrot.git"))
	w.Env = []string{"EVIDENCE_MIRROR=" + w.root}
	w.Write(kit.Files{definitionFile: "allow_unproven: true\n" + strings.Replace(example(t, "parrot.yaml"), "reason}", "cause}", 1) +
		"    exceptions: [{wire: cause, why: '<script>document.title = `ran`</script>'}]\n"})
	w.Run(0, "pin", "parrot", "github.com/acme/parrot", "openapi.yaml")
	return w
}

func TestTheAuditInMarkdown(t *testing.T) {
	w := audited(t)
	out := w.Run(0, "audit")
	kit.Contains(t, out, "**Verdict: holds: 1 warning**", "`claim-unproven`", "&lt;script&gt;", "- parrot/say: `squawk`", `\| @team`+"`",
		"(https://github.com/acme/parrot/blob/"+recorded(w.Project, "parrot").Commit+"/openapi.yaml#L37)")
	w.Run(0, "audit", "-o", "report.md")
	kit.Equal(t, w.Read("report.md"), out)
	w.Unchanged(func() { w.Run(1, "audit", "-o", ledgerFile) })
	w.Remove(mapFile)
	kit.Contains(t, w.Run(2, "audit"), "**Verdict: fails", "`map-missing`")
}

func TestTheAuditOfARecord(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Run(3, "audit", "--ledger", kit.Shared(t, s18), "-o", "audit.html")
	kit.Contains(t, p.Read("audit.html"), "could not check hermes", "POST /v1/responses", "openapi.yaml#L17088", "openai_responses_provider")
}

func call[P any](command cdp.Command[P, cdp.Empty], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, params)
		return err
	})
}

func TestTheAuditPageInABrowser(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(kit.Program(t, "chromium")),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	w := audited(t)
	w.Run(0, "audit", "-o", "audit.html")
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		kit.Check(t, chromedp.Do(ctx, steps...))
	}
	evaluate := func(expression string) any {
		t.Helper()
		value, err := chromedp.Run(ctx, chromedp.Evaluate[any](expression))
		kit.Check(t, err)
		return value
	}
	const (
		visibleClaims = `[...document.querySelectorAll("#claims .claim")].filter((c) => c.checkVisibility()).length`
		background    = `getComputedStyle(document.body).backgroundColor`
		white         = "rgb(255, 255, 255)"
	)
	open := chromedp.Navigate("file://" + filepath.Join(w.Dir, "audit.html"))

	// Upstream's markup is shown as text: it runs nothing and loads nothing.
	do(open)
	kit.Equal(t, evaluate(`document.title`), "Evidence audit: holds: 1 warning")
	kit.Equal(t, evaluate(`document.images.length`), 0.0)
	kit.Equal(t, evaluate(`document.scripts.length`), 1.0)
	kit.Equal(t, evaluate(`performance.getEntriesByType("resource").length`), 0.0)
	kit.Equal(t, evaluate("document.body.innerText.includes(`"+markup+"`)"), true)

	// The filter works from the keyboard, by words and by grade.
	kit.Equal(t, evaluate(visibleClaims), 8.0)
	do(chromedp.KeyEvent("/"), chromedp.KeyEvent("\bset quiet"))
	kit.Equal(t, evaluate(visibleClaims), 1.0)
	do(open, chromedp.KeyEvent("/\b\t"), chromedp.KeyEvent("u"))
	kit.Equal(t, evaluate(visibleClaims), 1.0)

	// The theme follows the system, until its button is pressed.
	kit.Equal(t, evaluate(background), white)
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	do(call(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark}))
	kit.Equal(t, evaluate(background), "rgb(20, 23, 28)")
	do(chromedp.Focus("#theme"), chromedp.KeyEvent("\r"))
	kit.Equal(t, evaluate(background), white)

	// It fits a phone.
	do(chromedp.EmulateViewport(375, 700))
	kit.Equal(t, evaluate(`document.documentElement.scrollWidth`), 375.0)

	// Without JavaScript, every claim is there and the filter is not.
	do(call(emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}), open)
	kit.Equal(t, evaluate(visibleClaims), 8.0)
	kit.Equal(t, evaluate(`document.getElementById("filter").checkVisibility()`), false)
}
