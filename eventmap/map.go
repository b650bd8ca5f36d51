package eventmap

// The roles of an adapter.
const (
	Client = "client" // writes requests, reads events
	Server = "server" // reads requests, writes events
)

// The ways in which a stream is cut into frames.
const (
	SSE    = "sse"    // server-sent events, with a frame in the data of each
	NDJSON = "ndjson" // one frame a line
	JSONL  = "jsonl"  // the same as NDJSON
	JSON   = "json"   // objects that follow one another, or that are the elements of an array

	// EventStream is AWS's binary messages. A frame is {"event": its name, "data": its payload}.
	EventStream = "eventstream"
)

// Streams lists the ways in which a stream is cut into frames.
func Streams() []string { return []string{SSE, NDJSON, JSONL, JSON, EventStream} }

// Grade says what backs a claim that a map makes about upstream. It has no effect on how the map runs.
type Grade string

// The grades, from the strongest to the weakest.
const (
	Declared  Grade = "declared"
	Quoted    Grade = "quoted"
	Borrowed  Grade = "borrowed"
	Observed  Grade = "observed"
	Extension Grade = "extension"
	Unproven  Grade = "unproven"
)

// Map is one adapter's generated map. [Load] reads one, and [Map.Codec] runs one of its surfaces.
type Map struct {
	Format    int                 `json:"format"`
	Adapter   string              `json:"adapter"`
	Role      string              `json:"role"`
	Pin       *Pin                `json:"pin"` // nil for an adapter that speaks the canonical contract
	Canonical Contract            `json:"canonical"`
	Surfaces  map[string]*Surface `json:"surfaces"`
}

// Pin names the bytes that a map was made from.
type Pin struct {
	Name      string            `json:"name"`
	Commit    string            `json:"commit,omitempty"`
	Version   string            `json:"version,omitempty"`
	Integrity string            `json:"integrity,omitempty"`
	SHA256    map[string]string `json:"sha256"`           // by path
	Others    []*Pin            `json:"others,omitempty"` // pins that it borrows from, imports or cites
}

// Contract is the canonical side of a map: the requests and events that a program
// deals in. Each type is either "any" or the names of JSON types joined by "|",
// such as "integer|string".
type Contract struct {
	Request  map[string]string            `json:"request"`        // dotted name → type
	Events   map[string]map[string]string `json:"events"`         // event type → payload key → type
	Terminal []string                     `json:"terminal"`       // the event types that end a run
	Late     []string                     `json:"late,omitempty"` // those that may follow a terminal one on the wire

	// Opening lists the event types that only say that a run has begun.
	Opening []string `json:"opening,omitempty"`
	// StreamField is the request's field that is true to ask for a reply in pieces.
	StreamField string `json:"stream_field,omitempty"`
	// Open lists the event types whose payload may have any key. Events has only those that are bound.
	Open []string `json:"open,omitempty"`
	// Limits is what the contract asks beyond types. A codec refuses a request or an event that breaks one.
	Limits Limits `json:"limits,omitzero"`
}

// Surface is one way to run a request and get a stream of events.
type Surface struct {
	Route        *Route            `json:"route,omitempty"`
	Routes       map[string]*Route `json:"routes,omitempty"` // events, cancel, models and the like
	Stream       string            `json:"stream"`
	SSE          SSEStyle          `json:"sse,omitzero"`
	RunID        *Wire             `json:"run_id,omitempty"`
	Sequence     *Wire             `json:"sequence,omitempty"`
	Links        []Link            `json:"match,omitempty"` // set where other traffic shares the connection
	Request      *Message          `json:"request,omitempty"`
	Events       []*Binding        `json:"events"`
	Spans        []*Span           `json:"spans,omitempty"`
	HTTPError    *Binding          `json:"http_error,omitempty"` // the body of an error status
	Unmapped     []string          `json:"unmapped"`             // upstream's events that no binding selects
	Unsupported  []string          `json:"unsupported"`          // canonical events with no binding
	Capabilities []string          `json:"capabilities"`
}

// Link says that a frame which answers a request has, at one path, what that request has at another.
type Link struct {
	Frame   Path  `json:"frame"`
	Request Path  `json:"request"`
	Grade   Grade `json:"grade"`
}

// SSEStyle is what stands around the data of server-sent events.
type SSEStyle struct {
	Event Path `json:"event,omitempty"` // where the frame holds the name for the event: line
	Done  bool `json:"done,omitempty"`  // the stream ends with data: [DONE]

	// Envelope makes a frame of the whole event: {"event": its name, "data": its data}.
	Envelope bool `json:"envelope,omitempty"`
}

// EventsRoute is the name, in [Surface.Routes], of a route that replies with the frames in
// place of the surface's own.
const EventsRoute = "events"

// Route is what a client calls.
type Route struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Grade  Grade  `json:"grade"`
}

// Wire is a place in a frame or a request, with what upstream says of the value there.
type Wire struct {
	Path     Path   `json:"wire"`
	Type     string `json:"type"` // as in Contract, or "unknown"
	Required bool   `json:"required"`
	Nullable bool   `json:"nullable,omitempty"`
	Grade    Grade  `json:"grade"`

	// RequiredUnder is the path of an optional parent that, once it is written, must hold the value.
	RequiredUnder Path `json:"required_under,omitempty"`
	// Enum is every value that upstream allows, where it lists them.
	Enum []any `json:"enum,omitempty"`
}

// Message is the wire form of a request or an event: the constants that it always
// holds, and the places of its canonical fields.
type Message struct {
	Set    []Constant `json:"set,omitempty"`
	Fields []Field    `json:"fields,omitempty"`

	// These say what becomes of the keys of a request that no field carries. Any other is refused.
	Ignore []Path `json:"ignore,omitempty"`
	Rest   string `json:"rest,omitempty"` // the canonical field that keeps those which are not ignored
}

// Binding ties a canonical event to the frames that carry it. A frame fires the
// binding if it passes every condition in When. With no conditions, it fires the
// binding if it has a value, other than "", for one of the fields.
type Binding struct {
	Type  string      `json:"type"`
	Grade Grade       `json:"grade"` // the weakest of its claims
	When  []Condition `json:"when,omitempty"`
	Message
	RunID    bool `json:"carries_run_id,omitempty"`   // an encoder writes the run's id into the frame
	Sequence bool `json:"carries_sequence,omitempty"` // an encoder numbers the frame

	Once   bool     `json:"once,omitempty"`   // it fires only if the run has had no event of its type
	Unless []string `json:"unless,omitempty"` // it fires only if the run has had no event of these types
	Merge  *Merge   `json:"merge,omitempty"`  // what it gives is a part of an event

	RunIDAt Path   `json:"run_id,omitempty"`  // where its frames have the run's id, if not at the surface's path
	Total   Path   `json:"total,omitempty"`   // where an encoder writes the sum of its integer fields
	Payload Path   `json:"payload,omitempty"` // where its frames have the whole payload, in place of fields
	Fills   []Wire `json:"fills,omitempty"`   // where its frames have the values of their spans
}

// Merge says which parts add up to one event.
type Merge struct {
	// By is the key of the payload whose value they share. If it is empty, all the parts in a run do.
	By string `json:"by,omitempty"`
}

// Condition selects frames by testing the value at one path.
type Condition struct {
	Path Path `json:"wire"`
	Match
	Grade Grade `json:"grade"`
}

// Constant is a value that an encoder always writes.
type Constant struct {
	Path  Path  `json:"wire"`
	Value any   `json:"value"`
	Grade Grade `json:"grade"`
}

// Field ties a canonical name, which is a request's field or a payload's key, to a place on the wire.
type Field struct {
	Name string `json:"name"`
	Wire
	Also []Wire `json:"also,omitempty"` // written too, and read where the first is absent
	Conversion
}

// Wires returns every place of the field: the first, and then those in Also.
func (f Field) Wires() []Wire { return append([]Wire{f.Wire}, f.Also...) }

// Conversion is how a field's value differs between the wire and the canonical side.
type Conversion struct {
	Codec       string `json:"codec,omitempty"`        // "json": the wire holds the value as JSON text
	StripPrefix string `json:"strip_prefix,omitempty"` // the canonical value has it and the wire's does not
	Values      []Pair `json:"values,omitempty"`       // values that the two sides spell differently
	Omit        []any  `json:"omit,omitempty"`         // canonical values that are said by leaving the field out
}

// Pair is one value under its two names.
type Pair struct {
	Wire      any `json:"wire"`
	Canonical any `json:"canonical"`
}
