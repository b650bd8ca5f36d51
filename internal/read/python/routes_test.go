//go:build cgo

package python_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// sketchRoutes lists routes, sorted. One whose whole path is not known is followed by "?".
func sketchRoutes(routes []shape.Route) string {
	var sketches []string
	for _, route := range routes {
		sketch := route.String()
		if route.Fault != nil {
			sketch += "?"
		}
		sketches = append(sketches, sketch)
	}
	slices.Sort(sketches)
	return strings.Join(sketches, ", ")
}

func TestRoutes(t *testing.T) {
	const (
		aiohttp = `
			from aiohttp import web
			app = web.Application()`
		fastapi = `
			from fastapi import FastAPI, APIRouter
			app = FastAPI()
			r = APIRouter(prefix='/r')`
		flask = `
			from flask import Flask, Blueprint
			app = Flask('a')
			b = Blueprint('b', 'a', url_prefix='/b')`
	)
	tests := []struct {
		name  string
		setup string
		code  string
		want  string
	}{
		{
			name:  "router calls",
			setup: aiohttp,
			code: `
				V = '/v1'
				app.router.add_get(V + '/a/{id:[0-9]{2}}', h)
				self.app.router.add_route('PUT', f'{V}/b', h)`,
			want: "GET /v1/a/{id}, PUT /v1/b",
		},
		{
			name:  "add_routes",
			setup: aiohttp,
			code:  "app.add_routes([web.post('/a', h)])",
			want:  "POST /a",
		},
		{
			name:  "route table",
			setup: aiohttp,
			code: `
				t = web.RouteTableDef()
				@t.get('/a')
				def h(): ...
				app.add_routes(t)`,
			want: "GET /a",
		},
		{
			name:  "subapplication",
			setup: aiohttp,
			code: `
				sub = web.Application()
				sub.router.add_get('/a', h)
				app.add_subapp('/s/', sub)`,
			want: "GET /s/a",
		},
		{
			name:  "computed path",
			setup: aiohttp,
			code:  "app.router.add_get(base() + '/a', h)",
			want:  "",
		},
		{
			name:  "application",
			setup: fastapi,
			code: `
				@app.api_route('/a/{p:path}', methods=['PUT', 'GET'])
				def h(): ...`,
			want: "GET /a/{p}, PUT /a/{p}",
		},
		{
			name:  "included router",
			setup: fastapi,
			code: `
				@r.post('')
				def h(): ...
				app.include_router(r, prefix='/v1')
				app.include_router(r)`,
			want: "POST /r, POST /v1/r",
		},
		{
			name:  "router never included",
			setup: fastapi,
			code: `
				@r.post('/a')
				def h(): ...`,
			want: "POST /r/a?",
		},
		{
			name:  "computed prefix",
			setup: fastapi,
			code: `
				@r.post('/a')
				def h(): ...
				app.include_router(r, prefix=settings.base)`,
			want: "POST /r/a?",
		},
		{
			name: "application as a parameter",
			code: `
				import fastapi
				def add(app: fastapi.FastAPI):
				    app.add_api_route('/a', h)`,
			want: "GET /a",
		},
		{
			name:  "blueprint",
			setup: flask,
			code: `
				@b.route('/<int:id>', methods=['DELETE'])
				def h(): ...
				app.register_blueprint(b)`,
			want: "DELETE /b/{id}",
		},
		{
			name:  "blueprint given a prefix",
			setup: flask,
			code: `
				@b.route('/a')
				def h(): ...
				app.register_blueprint(b, url_prefix='/c')`,
			want: "GET /c/a",
		},
		{
			name:  "url rule",
			setup: flask,
			code:  "app.add_url_rule('/a', 'a', h, methods=('POST',))",
			want:  "POST /a",
		},
		{
			name: "tuples",
			code: "T = [('POST', '/a', self.h), ('GET', '/b', 'text'), ('GET', '/c'), ('NO', '/d', h)]",
			want: "POST /a",
		},
		{
			name: "tuples under a prefix",
			code: `
				T = [('POST', '/a', h)]
				for m, p, h in T:
				    add(m, '/v1' + p, h)`,
			want: "POST /a?",
		},
		{
			name: "clients",
			code: `
				import requests
				requests.get('/a')
				session.post('/b', data)
				@cache.get('/c')
				def h(): ...`,
			want: "",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := kit.Files{"s.py": dedent(test.setup) + dedent(test.code)}

			index, err := kit.Library(files).Index("up")
			kit.Check(t, err)
			kit.Equal(t, sketchRoutes(index.Routes), test.want)
		})
	}
}

func TestSoundRoutesAreListedFirst(t *testing.T) {
	index, err := kit.Library(module(`
		from fastapi import FastAPI, APIRouter
		app = FastAPI()
		unmounted = APIRouter()
		unmounted.add_api_route('/doubtful', h)
		app.add_api_route('/sound', h)`)).Index("up")
	kit.Check(t, err)

	var paths []string
	for _, route := range index.Routes {
		paths = append(paths, route.Path)
	}
	kit.Equal(t, paths, []string{"/sound", "/doubtful"})
}

func TestAFastAPIRouteHasItsBody(t *testing.T) {
	library := kit.Library(kit.Files{
		"app/main.py": dedent(`
			from fastapi import FastAPI
			from . import pets
			app = FastAPI()
			app.include_router(pets.router, prefix='/v1')`),
		"app/pets.py": prelude + dedent(`
			from fastapi import APIRouter, Depends, Request
			router = APIRouter()
			class Pet(BaseModel):
			    name: str
			@router.post("/pets")
			async def add(pet: Pet, raw: Request, limit: int = 1, who: Pet = Depends(auth)): ...
			@router.put("/pets")
			async def swap(old: Pet, new: Pet): ...
			@router.get("/pets")
			async def find(who: Annotated[Pet, Depends(auth)]): ...`),
	})

	tests := []struct {
		name   string
		method string
		want   string
		line   int
	}{
		{name: "one model", method: "POST", want: "{name: string}", line: 6},
		{name: "two models", method: "PUT", want: "any", line: 8},
		{name: "a model from a dependency", method: "GET", want: "any", line: 10},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			route, err := library.Route("up", shape.Route{Method: test.method, Path: "/v1/pets"})
			kit.Check(t, err)
			kit.Equal(t, kit.Sketch(route.Request), test.want)
			kit.Equal(t, route.At.Line, test.line)
		})
	}
}
