// Package browser drives a real Chromium, for the tests and the benchmarks of the audit page.
package browser

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	kit "evidence/internal/testkit"
)

// Tab is a browser's one tab.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// New starts a browser, which ends with the test.
func New(t testing.TB) *Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(kit.Program(t, "chromium")),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	tab := &Tab{t: t, ctx: ctx}
	tab.Do(chromedp.EmulateViewport(1200, 800))
	return tab
}

// In is the same tab, for a subtest.
func (tab *Tab) In(t testing.TB) *Tab { return &Tab{t: t, ctx: tab.ctx} }

// Do takes some steps.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	kit.Check(tab.t, chromedp.Do(tab.ctx, steps...))
}

// Open loads a file afresh. Its path may end in a fragment.
func (tab *Tab) Open(path string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+path))
}

// Eval gives the value of an expression, or of the promise that it is.
func (tab *Tab) Eval(expression string) any {
	tab.t.Helper()
	await := func(params *runtime.EvaluateParams) { params.AwaitPromise = new(true) }
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[any](expression, await))
	kit.Check(tab.t, err)
	return value
}

// Painted is a promise that holds once the page has been drawn again.
const Painted = `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`

// Go moves through the history of one page, and waits until it has been drawn.
func (tab *Tab) Go(steps string) {
	tab.t.Helper()
	tab.Eval(`new Promise((done) => {
		addEventListener("popstate", done, {once: true});
		history.go(` + steps + `);
	}).then(() => ` + Painted + `)`)
}

// PreferDark is a system in dark mode.
func (tab *Tab) PreferDark() {
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark})
}

// ForbidScripts holds for the pages that are opened after it.
func (tab *Tab) ForbidScripts() {
	call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// PDF prints the page with a browser's defaults, which leave backgrounds out.
func (tab *Tab) PDF() []byte { return call(tab, page.PrintToPDF, page.PrintToPDFParams{}).Data }

// Screenshot is a PNG of what is in view.
func (tab *Tab) Screenshot() []byte {
	image, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	kit.Check(tab.t, err)
	return image
}

func call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	result, err := chromedp.Call(tab.ctx, command, params)
	kit.Check(tab.t, err)
	return result
}
