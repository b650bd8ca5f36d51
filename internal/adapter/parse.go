package adapter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/shape"
)

// parser reads one definition.
type parser struct {
	*doc.Form
	def      *Definition
	contract *Contract
	pin      string // the pin of the surface that is being read
}

// Parse reads the definition of the named adapter, and reports all its faults at once.
func Parse(name, file string, data []byte, contract *Contract) (*Definition, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	d := &Definition{Name: name, At: form.At(top.Line), Pin: name, Role: eventmap.Client, others: map[string]finding.Place{}}
	p := parser{Form: form, def: d, contract: contract}
	p.name(name, 1, "an adapter")
	n := p.Object(top, "pin", "role", "extensions", "imports", "allow_unproven", "surfaces")
	if pin := p.String(n.Entry("pin")); pin != "" {
		d.Pin, d.At = pin, p.At(n.Entry("pin").Line)
	}
	if role := p.Choice(n.Entry("role"), eventmap.Client, eventmap.Server); role != "" {
		d.Role = role
	}
	if d.Pin == ledger.NoPin {
		d.Pin = ""
		p.canonical(n)
		return d, p.Err()
	}
	d.AllowUnproven = p.Bool(n.Entry("allow_unproven"))
	for _, e := range p.Each(n.Entry("extensions")) {
		if ref, ok := p.ref(p.String(e), e.Line); ok {
			d.Extensions = append(d.Extensions, ref)
		}
	}
	for _, e := range p.Pairs(n.Entry("imports")) {
		if d.Imports == nil {
			d.Imports = map[string]string{}
		}
		d.Imports[e.Key] = p.String(e)
		p.uses(d.Imports[e.Key], e.Line)
	}
	for _, e := range p.Pairs(n.Entry("surfaces")) {
		d.Surfaces = append(d.Surfaces, p.surface(e))
	}
	if len(d.Surfaces) == 0 && len(p.Faults) == 0 {
		p.Fail(top.Line, "start one with `evidence draft`", "the definition has no surfaces")
	}
	return d, p.Err()
}

func (p parser) name(name string, line int, what string) {
	if !ledger.ValidName(name) {
		p.Fail(line, ledger.NameRule, "%q cannot be the name of %s", name, what)
	}
}

func (p parser) uses(pin string, line int) {
	if _, known := p.def.others[pin]; !known && pin != p.def.Pin {
		p.def.others[pin] = p.At(line)
	}
}

// canonical reads a definition with pin: none, whose surfaces are the contract itself.
func (p parser) canonical(n *doc.Node) {
	for _, key := range []string{"extensions", "imports", "allow_unproven"} {
		if e := n.Entry(key); e.Value != nil {
			p.Fail(e.Line, "remove it", "%s has no meaning with pin: none", key)
		}
	}
	surfaces := p.Pairs(n.Entry("surfaces"))
	if len(surfaces) == 0 {
		surfaces = []doc.Entry{{Key: "canonical", Line: p.def.At.Line}}
	}
	for _, e := range surfaces {
		p.name(e.Key, e.Line, "a surface")
		p.Choice(p.Object(e, "stream").Entry("stream"), eventmap.JSONL)
		p.def.Surfaces = append(p.def.Surfaces, p.contract.surface(e.Key, p.At(e.Line)))
	}
}

func (p parser) surface(e doc.Entry) *Surface {
	p.name(e.Key, e.Line, "a surface")
	faults := len(p.Faults)
	n := p.Object(e, "pin", "route", "routes", "stream", "sse", "request_schema", "event_schema", "run_id", "sequence", "request", "events", "exceptions")
	p.pin = cmp.Or(p.String(n.Entry("pin")), p.def.Pin)
	p.uses(p.pin, n.Entry("pin").Line)
	s := &Surface{
		Name: e.Key, Pin: p.pin, At: p.At(e.Line), Route: p.route("", n.Entry("route")),
		Stream:        p.Choice(n.Entry("stream"), eventmap.SSE, eventmap.NDJSON, eventmap.JSONL, eventmap.JSON),
		StreamAt:      p.At(max(n.Entry("stream").Line, e.Line)),
		RequestSchema: p.schemas(n.Entry("request_schema")), EventSchema: p.schemas(n.Entry("event_schema")),
		RunID: p.framePath(n.Entry("run_id")), Sequence: p.framePath(n.Entry("sequence")),
	}
	for _, r := range p.Pairs(n.Entry("routes")) {
		if route := p.route(r.Key, r); route != nil {
			s.Routes = append(s.Routes, route)
		}
	}
	sse := p.Object(n.Entry("sse"), "event", "done")
	s.SSEEvent, s.SSEDone = p.framePath(sse.Entry("event")), p.Bool(sse.Entry("done"))
	if sse != nil && s.Stream != eventmap.SSE {
		p.Fail(n.Entry("sse").Line, "add stream: sse, or remove it", "sse is for a stream of server-sent events")
	}
	if request := n.Entry("request"); request.Value != nil {
		p.Object(request, "set", "fields")
		m := p.message(request, p.contract.Request, true)
		s.Request = &m
	}
	for _, event := range p.Pairs(n.Entry("events")) {
		s.Events = append(s.Events, p.bindings(event)...)
	}
	for _, x := range p.List(n.Entry("exceptions")) {
		s.Exceptions = append(s.Exceptions, p.exception(x))
	}
	if len(p.Faults) == faults {
		p.rooted(s)
	}
	return s
}

// rooted checks that whatever the surface binds has somewhere to take its shape from.
func (p parser) rooted(s *Surface) {
	hasEvents := s.Route != nil || s.EventSchema != nil || slices.ContainsFunc(s.Routes, func(r *Route) bool { return r.Name == "events" })
	switch {
	case s.Request != nil && s.Route == nil && s.RequestSchema == nil:
		p.Fail(s.Request.At.Line, "give the surface a route or a request_schema", "the request has no root")
	case !hasEvents && (s.Events != nil || s.RunID != nil || s.Sequence != nil || s.RequestSchema == nil && s.Routes == nil):
		p.Fail(s.At.Line, "give it a route or an event_schema", "the surface %s has no root", s.Name)
	}
}

func (p parser) route(name string, e doc.Entry) *Route {
	text := p.String(e)
	if text == "" {
		return nil
	}
	route, ok := shape.ParseRoute(text)
	if !ok {
		p.Fail(e.Line, "write a method and a path, as in POST /v1/chat", "%q is not a route", text)
		return nil
	}
	return &Route{name, route, p.At(e.Line)}
}

var pinPrefix = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*):(.+)$`)

// SplitRoot separates the PIN: in front of a root or a file, if there is one.
func SplitRoot(text string) (pin, name string) {
	if m := pinPrefix.FindStringSubmatch(text); m != nil {
		return m[1], m[2]
	}
	return "", text
}

func (p parser) root(e doc.Entry) *Root {
	pin, name := SplitRoot(p.String(e))
	if name == "" {
		return nil
	}
	if pin == "" {
		pin = p.pin
	}
	p.uses(pin, e.Line)
	return &Root{pin, name, p.At(e.Line)}
}

func (p parser) schemas(e doc.Entry) []Schema {
	var schemas []Schema
	for _, item := range p.Each(e) {
		var s Schema
		frame := item
		if item.Value.Is(doc.Map) {
			frame = item.Value.Entry(".")
			for _, m := range p.Pairs(item) {
				if m.Key == "." {
					continue
				}
				if ref, ok := p.ref(m.Key, m.Line); ok {
					p.Require(item, m.Key)
					s.Mounts = append(s.Mounts, Mount{ref, p.schemas(m)})
				}
			}
			slices.SortStableFunc(s.Mounts, func(a, b Mount) int { return len(a.Path) - len(b.Path) })
		}
		if root := p.root(frame); root != nil {
			s.Root = *root
			schemas = append(schemas, s)
		} else {
			p.Fail(item.Line, `write FILE#NAME, or for an envelope {.: FRAME, payload: PAYLOAD}`, "%s names no root", e.Key)
		}
	}
	return schemas
}

func (p parser) exception(e doc.Entry) *Exception {
	e.Key = "the exception"
	n := p.Object(e, "wire", "value", "route", "why", "witness")
	p.Require(e, "why")
	x := &Exception{At: p.At(e.Line), Why: p.String(n.Entry("why")), HasValue: n.Get("value") != nil, Value: n.Get("value").Value()}
	if x.Why != "" && strings.TrimSpace(x.Why) == "" {
		p.Fail(n.Entry("why").Line, "say where upstream's schema is silent or wrong", "why is blank")
	}
	switch wire, route := n.Entry("wire"), n.Entry("route"); {
	case (wire.Value == nil) == (route.Value == nil), route.Value != nil && x.HasValue:
		p.Fail(e.Line, "give wire, wire with value, or route", "the exception does not say what it is for")
	case route.Value != nil:
		p.Require(e, "route")
		if r := p.route("", route); r != nil {
			x.Route = &r.Want
		}
	default:
		ref, _ := p.ref(p.String(wire), wire.Line)
		x.Path = ref.Path
	}
	if v := n.Get("value"); v.Is(doc.List) || v.Is(doc.Map) {
		p.Fail(n.Entry("value").Line, "write one exception for each constant", "value must be one constant")
	}
	if w := n.Entry("witness"); w.Value != nil {
		x.Witness = p.witness(w)
	}
	return x
}

func (p parser) witness(e doc.Entry) *Witness {
	faults := len(p.Faults)
	n := p.Object(e, "file", "quote", "under", "schema", "capture")
	w := &Witness{
		At: p.At(e.Line), File: p.root(n.Entry("file")), Schema: p.root(n.Entry("schema")),
		Quote: p.String(n.Entry("quote")), Under: p.String(n.Entry("under")), Capture: p.String(n.Entry("capture")),
	}
	quoted := w.File != nil && strings.TrimSpace(w.Quote) != "" && w.Schema == nil && w.Capture == ""
	alone := len(n.Pairs()) == 1 && (w.Schema != nil || w.Capture != "")
	if !quoted && !alone && len(p.Faults) == faults {
		p.Fail(e.Line, "write {file: PATH, quote: TEXT}, {schema: ROOT} or {capture: FILE}", "the witness is not of one kind")
	}
	return w
}
