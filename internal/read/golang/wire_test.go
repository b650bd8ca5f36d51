package golang_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"time"
)

// The types of this file are both compiled and read as the user's code. Each struct has
// keys among a, b and c, so that one list of JSON values tries them all.

// Types with no methods.
type (
	Scalars struct {
		A bool    `json:"a"`
		B string  `json:"b"`
		C float64 `json:"c"`
	}
	Signed struct {
		A int8
		B int32
		C int64
	}
	Unsigned struct {
		A uint8
		B uint16
		C uint
	}
	Pointers struct {
		A *int
		B **string
		C *Pointers `json:"c,omitempty"`
	}
	Lists struct {
		A []int
		B []byte
		C [1]bool
	}
	Maps struct {
		A map[string]int
		B map[int]bool
		C map[uint]any
	}
	Standard struct {
		A time.Time
		B json.Number
		C json.RawMessage
	}
	Further struct {
		A http.Header
		B time.Duration
		C io.Reader
	}
	Interfaces struct {
		A any
		B interface{ any }
		C error
	}
	NoJSON struct {
		A chan int
		B func()
		C map[bool]int
	}
	QuotedNumbers struct {
		A int     `json:"a,string"`
		B *uint   `json:"b,string"`
		C float64 `json:"c,string"`
	}
	QuotedOthers struct {
		A bool        `json:"a,string"`
		B string      `json:"b,string"`
		C json.Number `json:"c,string"`
	}
	QuotedSmall struct {
		A int8 `json:"a,string"`
	}
	Omitted struct {
		A bool  `json:"a,omitempty"`
		B []int `json:"b,omitzero"`
		C *int  `json:"c,omitempty"`
	}
	TwoCases struct {
		Lower int    `json:"a"`
		Upper string `json:"A"`
	}
	Embeds struct {
		*HasA
		hasB
		Skipped bool `json:"-"`
	}
	EmbedsHidden struct {
		HasA
		*hasB
	}
	HasA       struct{ A int }
	hasB       struct{ B string }
	Stamped    struct{ time.Time }
	OwnNumber  json.Number
	Tree       []Tree
	Ints       = Box[[]int]
	Box[E any] struct{ A E }
)

// Texts has the types that are text by a method.
type Texts struct {
	A Level
	B map[Level]int
	C netip.Addr
}

type Level int

func (l Level) MarshalText() ([]byte, error) { return []byte(strings.Repeat("x", int(l))), nil }

func (l *Level) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errEmpty
	}
	*l = Level(len(text))
	return nil
}

var errEmpty = errors.New("it is empty")

// Aliased wraps an alias of itself.
type Aliased Scalars

func (a Aliased) MarshalJSON() ([]byte, error) {
	type alias Aliased
	return json.Marshal(alias(a))
}

func (a *Aliased) UnmarshalJSON(data []byte) error {
	type alias Aliased
	if err := json.Unmarshal(data, (*alias)(a)); err != nil {
		return fmt.Errorf("aliased: %w", err)
	}
	a.B = strings.TrimSpace(a.B)
	return nil
}

// Tagged adds a constant when it is written, and replaces a field when it is read.
type Tagged struct {
	B int `json:"b"`
	C int `json:"c"`
}

func (t *Tagged) MarshalJSON() ([]byte, error) {
	type alias Tagged
	return json.Marshal(struct {
		Type string `json:"a"`
		*alias
	}{Type: "text", alias: (*alias)(t)})
}

func (t *Tagged) UnmarshalJSON(data []byte) error {
	type alias Tagged
	aux := &struct {
		B string `json:"b"`
		*alias
	}{alias: (*alias)(t)}
	err := json.Unmarshal(data, &aux)
	if err != nil || aux == nil {
		return err
	}
	t.B = len(aux.B)
	return nil
}

// Either is a string or a list.
type Either struct {
	text string
	list []int
}

func (e Either) MarshalJSON() ([]byte, error) {
	switch {
	case e.text != "" && e.list != nil:
		return nil, errors.New("it has both")
	case e.list != nil:
		return json.Marshal(e.list)
	}
	return json.Marshal(e.text)
}

func (e *Either) UnmarshalJSON(data []byte) (err error) {
	if json.Unmarshal(data, &e.text) == nil {
		return nil
	}
	err = json.Unmarshal(data, &e.list)
	return
}

// Optional is generic, and has null for no value.
type Optional[E any] struct {
	value E
	isSet bool
}

type OptionalInt = Optional[int]

func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.isSet {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	data = bytes.TrimSpace(data)
	if len(data) == 0 || string(data) == "null" || bytes.Equal(data, []byte("null")) {
		return nil
	}
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	*o = Optional[T]{value: value, isSet: true}
	return nil
}

// Twice is decoded into two types, and must fit both.
type Twice struct{}

func (*Twice) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, new(HasA)); err != nil {
		return err
	}
	return json.Unmarshal(data, &hasB{})
}

// Checked refuses more than its struct does.
type Checked HasA

func (c *Checked) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*HasA)(c)); err != nil {
		return err
	}
	if c.A == 0 {
		return errEmpty
	}
	return nil
}

// Committed has a second choice, but not for a value that its first choice has taken and then refused.
type Committed struct{}

func (*Committed) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, new(HasA)) == nil {
		return json.Unmarshal(data, new(hasB))
	}
	return json.Unmarshal(data, new(map[string]int))
}

// Sniffed looks at the first byte.
type Sniffed struct{}

func (*Sniffed) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return nil
	case '[':
		return json.Unmarshal(data, new([]int))
	}
	return errEmpty
}

// Looped can fail inside a loop.
type Looped struct{}

func (*Looped) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	err := json.Unmarshal(data, &items)
	if err != nil {
		return err
	}
	for _, item := range items {
		err = json.Unmarshal(item, new(int))
	}
	return err
}

// Rewritten decodes something other than what it is given.
type Rewritten int

func (r *Rewritten) UnmarshalJSON(data []byte) error {
	data = bytes.Trim(data, `"`)
	return json.Unmarshal(data, (*int)(r))
}

// Preset decodes into what an interface holds.
type Preset struct{ A any }

func (p *Preset) UnmarshalJSON(data []byte) error {
	type alias Preset
	p.A = new(int)
	return json.Unmarshal(data, (*alias)(p))
}

// Promoted gets the methods of Either, and Cancelled those of neither of its two.
type (
	Promoted  struct{ Either }
	Cancelled struct {
		Either
		Aliased
	}
)

// Unaddressed holds values whose pointer methods Marshal can call, and one whose it cannot.
type Unaddressed struct {
	A Tagged
	B []Tagged
	C map[string]Tagged
}

// Changed gives fields constants, and then changes some.
type Changed struct{ Big bool }

func (c Changed) MarshalJSON() ([]byte, error) {
	type wire struct {
		A, B string
		C    int  `json:",omitempty"`
		D    *int `json:",omitempty"`
	}
	aux := wire{A: "a", B: "b"}
	if c.Big {
		aux.B = "big"
		aux.C++
	}
	return json.Marshal(&aux)
}

// Escaped hands its struct to a function.
type Escaped struct{}

func (Escaped) MarshalJSON() ([]byte, error) {
	aux := hasB{B: "b"}
	func(b *hasB) { b.B = "other" }(&aux)
	data, err := json.Marshal(aux)
	return data, err
}

// Mapped spells out a map.
type Mapped struct{ Note string }

func (m Mapped) MarshalJSON() ([]byte, error) {
	const kind = "note"
	object := map[string]any{"a": kind, "b": 1}
	if m.Note != "" {
		object["b"] = true
		object["c"] = m.Note
	}
	return json.Marshal(object)
}

// Spelled puts its JSON together itself.
type Spelled string

func (s Spelled) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte(`{"a": 1}`), nil
	}
	return []byte(`"` + string(s) + `"`), nil
}

// Tuple and Nested decode into pointers that a literal puts in interfaces.
type (
	Tuple  struct{}
	Nested struct{}
)

func (*Tuple) UnmarshalJSON(data []byte) error {
	parts := [...]any{new(int), new(string)}
	return json.Unmarshal(data, &parts)
}

func (*Nested) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &Box[*Box[any]]{A: &Box[any]{A: new(bool)}})
}
