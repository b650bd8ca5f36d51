package eventmap

import (
	"crypto/sha256"
	"slices"
)

// textDigest stands for a text, so that the check of a stream need not hold it.
type textDigest [sha256.Size]byte

func digestOf(text string) textDigest { return sha256.Sum256([]byte(text)) }

// owed is what the last frame of a span must repeat of the spans that were in it: an element
// for each, and their texts. Nothing else is compared, since real servers add to an element, or
// encrypt it anew.
//
// A part with the text "Hi" at part.text, and the Repeat from part to item.content, leaves its
// item owing "Hi" at item.content.*.text. The item's own Repeat, from item to response.output,
// leaves the response owing it at response.output.*.content.*.text.
type owed struct {
	lists []*owedList
	texts []*owedTexts
}

type owedList struct {
	path   Path
	next   int64 // the number that the next span in it should have
	closed int   // how many of its spans have closed
}

type owedTexts struct {
	path    Path
	digests []textDigest
}

func (o *owed) list(span *Span) *owedList {
	i := slices.IndexFunc(o.lists, func(list *owedList) bool { return slices.Equal(list.path, span.Repeat.To) })
	if i < 0 {
		i = len(o.lists)
		o.lists = append(o.lists, &owedList{path: span.Repeat.To})
	}
	return o.lists[i]
}

func (o *owed) next(span *Span) int64 { return o.list(span).next }

// count takes note of a span that opens. After a wrong number, the count goes on from that one.
func (o *owed) count(span *Span, key any) {
	if number, isNumber := asInt64(key); isNumber && span.Repeat != nil {
		list := o.list(span)
		list.next = max(list.next, number+1)
	}
}

// add takes a span that a frame has closed.
func (o *owed) add(closed *watched, frame any, e element) {
	span := closed.span
	if span.Repeat == nil {
		return
	}
	o.list(span).closed++
	for _, path := range span.Text {
		if text, _ := e.firstOf(frame, path).(string); text != "" {
			o.addTexts(span.Repeat, path, digestOf(text))
		}
	}
	for _, inner := range closed.owed.texts {
		o.addTexts(span.Repeat, inner.path, inner.digests...)
	}
}

// addTexts moves a path from a span's own last frame into the list. A text outside what is repeated is not owed.
func (o *owed) addTexts(repeat *Repeat, path Path, digests ...textDigest) {
	if !path.hasPrefix(repeat.From) {
		return
	}
	path = slices.Concat(repeat.To, Path{{Key: Each}}, path[len(repeat.From):])
	i := slices.IndexFunc(o.texts, func(texts *owedTexts) bool { return slices.Equal(texts.path, path) })
	if i < 0 {
		i = len(o.texts)
		o.texts = append(o.texts, &owedTexts{path: path})
	}
	o.texts[i].digests = append(o.texts[i].digests, digests...)
}

// lackedBy says what a frame fails to repeat. Where a list is short, the texts in it are not named as well.
func (o *owed) lackedBy(frame any) (lacks []string) {
	for _, list := range o.lists {
		if elements, _ := list.path.first(frame).([]any); len(elements) < list.closed {
			lacks = append(lacks, "all that was in it, at "+list.path.String())
		}
	}
	if lacks != nil {
		return lacks
	}

	for _, texts := range o.texts {
		has := map[textDigest]bool{}
		for _, value := range texts.path.Values(frame) {
			text, _ := value.(string)
			has[digestOf(text)] = true
		}
		if slices.ContainsFunc(texts.digests, func(digest textDigest) bool { return !has[digest] }) {
			lacks = append(lacks, "its text, at "+texts.path.String())
		}
	}
	return lacks
}
