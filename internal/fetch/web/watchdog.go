package web

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"
)

const defaultTimeout = time.Minute

// Timeout returns how long a host may stay silent: EVIDENCE_TIMEOUT, or a minute.
func Timeout() time.Duration {
	timeout, err := time.ParseDuration(os.Getenv("EVIDENCE_TIMEOUT"))
	if err != nil || timeout <= 0 {
		return defaultTimeout
	}
	return timeout
}

// Watchdog ends a context when a host has been silent for the time-out. Unlike
// a deadline, it never cuts a long transfer that keeps moving.
type Watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

// Watch starts a watchdog, and returns the context that it will end.
func Watch(parent context.Context, host string) (context.Context, *Watchdog) {
	limit := Timeout()
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("%s timed out after %s of silence", host, limit))
	})
	return ctx, &Watchdog{ctx: ctx, cancel: cancel, timer: timer, limit: limit}
}

// Stop releases the watchdog and ends its context.
func (w *Watchdog) Stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// Explain replaces an error with the reason why the context ended, if it has.
func (w *Watchdog) Explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := context.Cause(w.ctx); cause != nil {
		return cause
	}
	return err
}

// Guard returns a body that resets the watchdog on each read, and stops it on Close.
func (w *Watchdog) Guard(body io.ReadCloser) io.ReadCloser {
	return guardedBody{body: body, watchdog: w}
}

type guardedBody struct {
	body     io.ReadCloser
	watchdog *Watchdog
}

func (g guardedBody) Read(p []byte) (int, error) {
	n, err := g.body.Read(p)
	g.watchdog.timer.Reset(g.watchdog.limit)
	return n, g.watchdog.Explain(err)
}

func (g guardedBody) Close() error {
	defer g.watchdog.Stop()
	return g.body.Close()
}
