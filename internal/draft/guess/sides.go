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
	asks := count(streamFlag, requestMeanings["generation.temperature"], requestMeanings["generation.max_output_tokens"],
		named("messages prompt contents"))
	return asks > count(finishReason, outputTokens, doneFlag, named("choices candidates delta"))
}

// The words by which a type's name tells its side.
var (
	requestNameWords = wordsOf("request req params parameters body args")
	replyNameWords   = wordsOf("response reply event chunk notification result output frame update")
	frameNameWords   = wordsOf("stream streaming streamed chunk event")
)

// FrameNameLikeness rates a declaration's name as that of the frames which answer a request. The related
// text has the request's route and its name. It is 0 for a name that does not speak of a stream.
func FrameNameLikeness(name, related string) int {
	own := wordsOf(name)
	subject := own.without(frameNameWords, replyNameWords)
	if !own.hasAny(frameNameWords) || LooksLikeRequest(name, nil) {
		return 0
	}
	const base = 3
	unrelated := len(subject.without(wordsOf(related)))
	return max(base+2*(len(subject)-unrelated)-unrelated, 0)
}
