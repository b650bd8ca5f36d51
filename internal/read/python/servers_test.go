//go:build cgo

package python_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func function(body string) kit.Files {
	return kit.Files{"s.py": "def f(body, x):\n " + strings.ReplaceAll(body, "\n", "\n ") + "\n"}
}

func TestEvents(t *testing.T) {
	for _, c := range []struct{ name, code, want string }{
		{"values", `send({"k": "a", "n": 1, "s": f"{x}!", "u": x, "l": [None], "o": {"b": not x}})`, `{k: "a", l: [null], n: 1, o: {b: boolean}, s: string, u: unknown}`},
		{"dict call", `send(dict(k="a", n=len(x)))`, `{k: "a", n: integer}`},
		{"two tags", `send({"k": "a" if x else "b"})`, `{k: "a" | "b"}`},
		{"unknown merge", `send({**x, "k": "a"})`, `{k: "a", ...}`},
		{"known merge", "base = {'id': 1}\nsend({**base, 'k': 'a'})\nsend({'k': 'b'} | base)", `{id: 1, k: "a"} | {id: 1, k: "b"}`},
		{"conditional merge", `send({"k": "a", **({"n": 1} if x else {})})`, `{k: "a", n?: 1}`},
		{"computed key", `send({"k": "a", x: 1})`, `{k: "a", ...}`},
		{"later keys", "e = {'k': 'a', 'n': 1, 'p': 0}\ne['m'] = 2\ne['n'] = 3\ne.setdefault('d', 4)\ne.update(u=5)\ndel e['p']", `{d?: 4, k: "a", m?: 2, n: 1 | 3, p?: 0, u?: 5}`},
		{"unknown update", "e = {'k': 'a'}\ne.update(x)", `{k: "a", ...}`},
		{"unknown |=", "e = {'k': 'a'}\ne |= x", `{k: "a", ...}`},
		{"tag by update", "e = dict(x)\ne.update({'k': 'a'})", `{k: "a", ...}`},
		{"tags by updates", "e = {'id': 1}\nif x:\n e.update({'k': 'a', 'p': 1})\nelse:\n e.update({'k': 'b'})", `{id: 1, k: "a", p: 1} | {id: 1, k: "b"}`},
		{"deep edit", "e = {'k': 'a', 'o': {}, 'l': [1]}\ne['o']['n'] = 1\ne['l'].append('s')", `{k: "a", l: ["s" | 1], o: {n?: 1}}`},
		{"a copied list", "l = list(x)\nl.append(1)\nsend({'k': 'a', 'l': l})", `{k: "a", l: [1 | unknown]}`},
		{"a lookup's default", `send({"k": "a", "n": x.get("n", 0)})`, `{k: "a", n: 0 | unknown}`},
		{"a name used twice", "e = {'k': 'a'}\nsend(e)\ne = {'k': 'b'}\ne['n'] = 1", `{k: "a"} | {k: "b", n?: 1}`},
		{"branches", "if x:\n e = {'k': 'a'}\n e['n'] = 1\nelse:\n e = {'k': 'b'}\n e['m'] = 1", `{k: "a", n?: 1} | {k: "b", m?: 1}`},
		{"a value used twice", "d = {'p': 1}\nsend({'k': 'a', 'd': d})\nd = {'q': 1}\nsend({'k': 'b', 'd': d})", `{d: {p: 1}, k: "a"} | {d: {q: 1}, k: "b"}`},
		{"a counter", "n = 0\ndef up():\n nonlocal n\n n += 1\nup()\nsend({'k': 'a', 'n': n})", `{k: "a", n: unknown}`},
		{"a loop", "v = 1\nfor _ in x:\n send({'k': 'a', 'v': v})\n v = 2", `{k: "a", v: 1 | 2}`},
		{"a helper's result", "def make():\n return {'id': 1}\no = make()\no['n'] = 2\nsend({'k': 'a', 'o': o})", `{k: "a", o: {id: 1, n?: 2}}`},
		{"a helper's edit", "def emit(name, e):\n e['seq'] = int(x)\nemit('a', {'k': 'a'})", `{k: "a", seq?: integer}`},
		{"parts are not events", "item = {'k': 'item'}\nall = []\nall.append({'k': 'part'})\nsend({'k': 'a', 'i': item, 'all': all})\nsend({'error': {'k': 'bad'}})", `{all: [{k: "part"}], i: {k: "item"}, k: "a"}`},
		{"text is not code", "'''{\"k\": \"doc\"}'''\n# {'k': 'comment'}\nsend({'k': 'a'})", `{k: "a"}`},
	} {
		t.Run(c.name, func(t *testing.T) { kit.Equal(t, kit.Sketch(root(t, function(c.code), "s.py#events(k)")), c.want) })
	}
}

func TestEventsWithinFunctions(t *testing.T) {
	files := kit.Files{"s.py": `DONE = "run.done"
def one():
    yield {"k": "ping"}
class S:
    def two(self):
        def inner():
            send({
                "k": DONE,
                "n": 1,
            })
`}
	for name, want := range map[string]string{
		"events(k)":              `{k: "ping"} | {k: "run.done", n: 1}`,
		"events(k, one, S.two)":  `{k: "ping"} | {k: "run.done", n: 1}`,
		"events(k, one)":         `{k: "ping"}`,
		"events(k, S.two.inner)": `{k: "run.done", n: 1}`,
		"events(k=run.*)":        `{k: "run.done", n: 1}`,
	} {
		kit.Equal(t, kit.Sketch(root(t, files, "s.py#"+name)), want)
	}
	s := root(t, files, "s.py#events(k, S)")
	kit.Equal(t, []int{s.At().Line, line(s, "k"), line(s, "n")}, []int{7, 8, 9})
}

func TestTangledCodeIsAnsweredOrRefusedInTime(t *testing.T) {
	for _, code := range []string{
		strings.Repeat("e = {'k': 'a'}\ne['n'] = 1\n", 500),
		"e = {'k': 'a'}\n" + strings.Repeat("if x: e = e if x else {**e, 'z': e}\ne['n'] = e\n", 20),
		"e = {'k': 'a', 'n': {}}\nfor _ in x:\n" + strings.Repeat(" if x: e = e or e\n e['n']['m'] = e\n", 20),
		"s = 'ab'\n" + strings.Repeat("s = s + s\n", 80) + "send({'k': 'a', 's': s})",
	} {
		if s, err := kit.Library(function(code+"\nsend({'k': 'b', 'e': e})")).Root("up", "s.py#events(k)"); err == nil {
			_ = s.FirstFault()
		} else if !finding.Is(err, finding.LimitExceeded) {
			t.Error(err)
		}
	}
}

func TestReads(t *testing.T) {
	for _, c := range []struct{ name, code, want string }{
		{"three ways", "a = body['a']\nb = body.get('b')\nif 'c' in body: pass", "{a: unknown, b?: unknown, c?: unknown}"},
		{"under a condition", "if x:\n body['a']\ny = x and body['b']\ntry:\n body['c']\nexcept KeyError: pass", "{a?: unknown, b?: unknown, c?: unknown}"},
		{"after a return", "if x:\n return\nbody['a']", "{a?: unknown}"},
		{"with a default", "body.setdefault('a', 1)\nbody['a']", "{a?: unknown}"},
		{"nesting", "o = body.get('o') or {}\no.get('p')\nbody.get('q', {}).get('r')", "{o?: {p?: unknown}, q?: {r?: unknown}}"},
		{"elements", "for i, m in enumerate(body['l']):\n m['role']", "{l: [{role?: unknown}]}"},
		{"several types", "v = body.get('v')\nif isinstance(v, dict):\n v['a']", "{v?: unknown | {a?: unknown}}"},
		{"a search of text", "if 'word' in body['s']: pass", "{s: unknown}"},
		{"a write", "body['w'] = 1\nbody['w']\nbody.get('a')", "{a?: unknown}"},
		{"rebound", "body.get('a')\nbody = fetch()\nbody['b']", "{a?: unknown}"},
		{"shadowed", "body.get('a')\ndef g(body):\n body['b']\n[body['c'] for body in x]", "{a?: unknown}"},
		{"a helper", "def g(n, data):\n return data['a']\nif x:\n g(1, body)", "{a?: unknown}"},
		{"passed on", "body.get('a')\nelsewhere(body)", "{a?: unknown, ...}"},
	} {
		t.Run(c.name, func(t *testing.T) { kit.Equal(t, kit.Sketch(root(t, function(c.code), "s.py#reads(body, f)")), c.want) })
	}
	s := root(t, function("pass\nrequest.json.get('a')"), "s.py#reads(request.json, f)")
	kit.Equal(t, line(s, "a"), 3)
}

func TestRoutes(t *testing.T) {
	const (
		aiohttp = "from aiohttp import web\napp = web.Application()\n"
		fastapi = "from fastapi import FastAPI, APIRouter\napp = FastAPI()\nr = APIRouter(prefix='/r')\n"
		flask   = "from flask import Flask, Blueprint\napp = Flask('a')\nb = Blueprint('b', 'a', url_prefix='/b')\n"
		handler = "\ndef h(): ...\n"
	)
	// A route whose whole path is not known is followed by "?".
	for _, c := range []struct{ name, code, want string }{
		{"router calls", aiohttp + "V = '/v1'\napp.router.add_get(V + '/a/{id:[0-9]{2}}', h)\nself.app.router.add_route('PUT', f'{V}/b', h)", "GET /v1/a/{id}, PUT /v1/b"},
		{"add_routes", aiohttp + "app.add_routes([web.post('/a', h)])", "POST /a"},
		{"route table", aiohttp + "t = web.RouteTableDef()\n@t.get('/a')" + handler + "app.add_routes(t)", "GET /a"},
		{"subapplication", aiohttp + "sub = web.Application()\nsub.router.add_get('/a', h)\napp.add_subapp('/s/', sub)", "GET /s/a"},
		{"computed path", aiohttp + "app.router.add_get(base() + '/a', h)", ""},
		{"application", fastapi + "@app.api_route('/a/{p:path}', methods=['PUT', 'GET'])" + handler, "GET /a/{p}, PUT /a/{p}"},
		{"included router", fastapi + "@r.post('')" + handler + "app.include_router(r, prefix='/v1')\napp.include_router(r)", "POST /r, POST /v1/r"},
		{"router never included", fastapi + "@r.post('/a')" + handler, "POST /r/a?"},
		{"computed prefix", fastapi + "@r.post('/a')" + handler + "app.include_router(r, prefix=settings.base)", "POST /r/a?"},
		{"application as a parameter", "import fastapi\ndef add(app: fastapi.FastAPI):\n app.add_api_route('/a', h)", "GET /a"},
		{"blueprint", flask + "@b.route('/<int:id>', methods=['DELETE'])" + handler + "app.register_blueprint(b)", "DELETE /b/{id}"},
		{"blueprint given a prefix", flask + "@b.route('/a')" + handler + "app.register_blueprint(b, url_prefix='/c')", "GET /c/a"},
		{"url rule", flask + "app.add_url_rule('/a', 'a', h, methods=('POST',))", "POST /a"},
		{"tuples", "T = [('POST', '/a', self.h), ('GET', '/b', 'text'), ('GET', '/c'), ('NO', '/d', h)]", "POST /a"},
		{"tuples under a prefix", "T = [('POST', '/a', h)]\nfor m, p, h in T:\n add(m, '/v1' + p, h)", "POST /a?"},
		{"clients", "import requests\nrequests.get('/a')\nsession.post('/b', data)\n@cache.get('/c')" + handler, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			index, err := kit.Library(kit.Files{"s.py": c.code + "\n"}).Index("up")
			kit.Check(t, err)
			var routes []string
			for _, r := range index.Routes {
				routes = append(routes, r.String()+map[bool]string{true: "?"}[r.Fault != nil])
			}
			slices.Sort(routes)
			kit.Equal(t, strings.Join(routes, ", "), c.want)
		})
	}
}

func TestAFastAPIRouteHasItsBody(t *testing.T) {
	library := kit.Library(kit.Files{
		"app/main.py": "from fastapi import FastAPI\nfrom . import pets\napp = FastAPI()\napp.include_router(pets.router, prefix='/v1')\n",
		"app/pets.py": prelude + `from fastapi import APIRouter, Depends, Request
router = APIRouter()
class Pet(BaseModel):
    name: str
@router.post("/pets")
async def add(pet: Pet, raw: Request, limit: int = 1, who: Pet = Depends(auth)): ...
@router.put("/pets")
async def swap(old: Pet, new: Pet): ...
@router.get("/pets")
async def find(who: Annotated[Pet, Depends(auth)]): ...
`})
	for method, want := range map[string]string{"POST": "{name: string}", "PUT": "any", "GET": "any"} {
		route, err := library.Route("up", shape.Route{Method: method, Path: "/v1/pets"})
		kit.Check(t, err)
		if kit.Equal(t, kit.Sketch(route.Request), want); method == "POST" {
			kit.Equal(t, route.At.Line, 6)
		}
	}
}
