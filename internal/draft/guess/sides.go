package guess

import (
	"slices"

	"evidence/internal/shape"
)

// LooksLikeRequest tells a type that a client sends from one that it gets, by its name and then by its fields.
func LooksLikeRequest(name string, declared *shape.Shape) bool {
	// The last word that tells is the one that counts, as in CreateRequestResponse.
	for _, word := range slices.Backward(wordsOf(name)) {
		if requestNameWords.has(word) || replyNameWords.has(word) {
			return requestNameWords.has(word)
		}
	}
	request := NewRequest(Messages{Shape: declared}, true)
	if request.top == nil || len(shape.EvidentEvents(declared)) > 2 {
		return false
	}
	count := func(meanings ...meaning) int {
		return len(slices.DeleteFunc(meanings, func(m meaning) bool { return request.top.find(m, within) == nil }))
	}
	asks := count(streamFlag, named("messages prompt contents"),
		requestMeanings["generation.temperature"], requestMeanings["generation.max_output_tokens"])
	return asks > count(finishReason, outputTokens, doneFlag, named("choices candidates delta"))
}

// The words by which a type's name tells its side.
var (
	requestNameWords = wordsOf("request req params parameters body args")
	replyNameWords   = wordsOf("response reply event chunk notification result output frame update")
	frameNameWords   = wordsOf("stream streaming streamed chunk event")
)

// Likeness is how well a declaration's name suits the frames that answer a request.
type Likeness struct {
	Score      int  // 0 for a name that does not speak of a reply
	IsNamesake bool // its subject is the request's, and it has no other
	SaysStream bool
}

// FrameNameLikeness rates a name. The related text has the request's route and its name.
func FrameNameLikeness(name, related string) Likeness {
	own := wordsOf(name)
	saysStream := own.hasAny(frameNameWords)
	speaksOfReply := saysStream || own.endsWithAny(replyNameWords)
	if !speaksOfReply || LooksLikeRequest(name, nil) {
		return Likeness{}
	}

	// A first word is a subject, even if it is one such as response.
	subject := append(own[1:].without(replyNameWords), own[0]).without(frameNameWords)
	unrelated := len(subject.without(wordsOf(related)))
	shared := len(subject) - unrelated
	const bonusForStream = 3
	return Likeness{
		Score:      max(bonusForStream*oneIf(saysStream)+2*shared-unrelated, 0),
		IsNamesake: shared > 0 && unrelated == 0,
		SaysStream: saysStream,
	}
}
