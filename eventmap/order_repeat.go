package eventmap

import (
	"crypto/sha256"
	"slices"
)

// textDigest stands for a text, so that the check of a stream need not hold it.
type textDigest [sha256.Size]byte

func digestOf(text string) textDigest { return sha256.Sum256([]byte(text)) }

// owed is what the last frame of a span must repeat of the spans that were in it: an element for
// each, with its text, its id and its kept values. Nothing else is compared, since real servers add to an
// element, or encrypt it anew.
//
// Part 0 with the text "Hi" at part.text, and the Repeat from part to item.content, leaves its item
// owing "Hi" at item.content.0.text. If that is item 2, its own Repeat from item to response.output
// leaves the response owing it at response.output.2.content.0.text.
type owed struct {
	lists []*owedList
	texts []owedText
}

type owedList struct {
	path   Path
	begun  int64 // how many spans it has had, which is the number of the next
	closed int
}

type owedText struct {
	path   Path
	digest textDigest
}

func (o *owed) list(span *Span) *owedList {
	i := slices.IndexFunc(o.lists, func(list *owedList) bool { return slices.Equal(list.path, span.Repeat.To) })
	if i < 0 {
		i = len(o.lists)
		o.lists = append(o.lists, &owedList{path: span.Repeat.To})
	}
	return o.lists[i]
}

// begin gives a span that opens its place in its list. After a wrong number, the count goes on from that one.
func (o *owed) begin(span *Span, key any) (place int) {
	if span.Repeat == nil {
		return 0
	}
	list := o.list(span)
	next := list.begun
	list.begun++
	if number, isNumber := asInt64(key); isNumber {
		list.begun = max(next, number+1)
	}
	return int(next)
}

// add takes a span that a frame has closed.
func (o *owed) add(closed *watched, frame any) {
	repeat := closed.span.Repeat
	if repeat == nil {
		return
	}
	o.list(closed.span).closed++

	texts := closed.owed.texts
	for _, path := range closed.span.valuePaths() {
		if text, _ := path.first(frame).(string); text != "" {
			texts = append(texts, owedText{path: path, digest: digestOf(text)})
		}
	}
	for _, text := range texts {
		if text.path.hasPrefix(repeat.From) {
			text.path = slices.Concat(repeat.To, Path{{Index: closed.place}}, text.path[len(repeat.From):])
			o.texts = append(o.texts, text)
		}
	}
}

// lackedBy says what a frame fails to repeat. It is empty if the frame has it all.
func (o *owed) lackedBy(frame any) string {
	for _, list := range o.lists {
		elements, _ := list.path.first(frame).([]any)
		if list.closed > 0 && (len(elements) < list.closed || int64(len(elements)) > list.begun) {
			return "one element for each span that was in it, at " + list.path.String()
		}
	}
	for _, owed := range o.texts {
		if text, _ := owed.path.first(frame).(string); digestOf(text) != owed.digest {
			return "what came before, at " + owed.path.String()
		}
	}
	return ""
}

// checkNumber is for a span that goes into a list. Clients take its key for its place there.
func (o *Order) checkNumber(parent *watched, span *Span, key any) {
	number, isNumber := asInt64(key)
	if !isNumber || span.Repeat == nil || parent.isImplied {
		return
	}
	if want := parent.owed.list(span).begun; number != want {
		o.report(span, "misnumbered", "the span %s has %s %d, and is element %d of %s",
			span.Name, span.Key, number, want, span.Repeat.To)
	}
}

// checkStartsEmpty reports an opening frame that already lists what is yet to come. A client would add it again.
func (o *Order) checkStartsEmpty(span *Span, frame any) {
	for _, inner := range o.surface.Spans {
		if inner.In != span.Name || inner.Repeat == nil {
			continue
		}
		if list, _ := inner.Repeat.To.first(frame).([]any); len(list) > 0 {
			o.report(span, "prefilled",
				"the frame that opens the span %s already has elements at %s", span.Name, inner.Repeat.To)
			return
		}
	}
}
