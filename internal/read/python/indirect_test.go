//go:build cgo

package python_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestAnEditUnderAComputedKeyOpensWhatItMayChange(t *testing.T) {
	files := function(`
		e = {"k": "a", "usage": {"n": 1}}
		e[x]["extra"] = 2`)
	kit.Equal(t, kit.Sketch(root(t, files, "s.py#events(k)")), `{k: "a", usage: {n: 1, ...}}`)
}

func TestAValueIsFollowedThroughAFunctionThatPassesItOn(t *testing.T) {
	files := module(`
		def stamp(d): d["id"] = 1
		def relay(d): relay(d); stamp(d)
		def f():
		    e = {"k": "a"}
		    log(e)
		    relay(e)`)
	kit.Equal(t, kit.Sketch(root(t, files, "m.py#events(k)")), `{id?: 1, k: "a"}`)
}

func TestARouteKeepsItsPrefixWhenItIsPassedByKeyword(t *testing.T) {
	files := module(`
		from aiohttp import web
		app = web.Application()
		sub = web.Application()
		for method, path, handler in [("POST", "/runs", create)]:
		    sub.router.add_route(method, path=path, handler=handler)
		sub.add_routes(routes=[web.get("/jobs", jobs)])
		app.add_subapp("/v1", sub)`)

	index, err := kit.Library(files).Index("up")
	kit.Check(t, err)
	kit.Equal(t, sketchRoutes(index.Routes), "GET /v1/jobs, POST /v1/runs")
}
