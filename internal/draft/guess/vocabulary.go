package guess

import (
	"regexp"
	"strings"

	"evidence/internal/shape"
)

// The events of the built-in contract.
const (
	started        = "started"
	reasoningDelta = "reasoning_delta"
	outputDelta    = "output_delta"
	toolCallDelta  = "tool_call_delta"
	toolCall       = "tool_call"
	toolResult     = "tool_result"
	usage          = "usage"
	completed      = "completed"
	cancelled      = "cancelled"
	failed         = "failed"
)

// meaning is how a field with some purpose is recognised.
type meaning struct {
	names []string       // the likeliest first; one with a dot also names the parent
	says  *regexp.Regexp // what its description says, for a field with none of those names
	types []shape.Type   // it must take one of them; nil for any

	inAnyVariant bool // it means the same in each variant of a union
}

func named(names string) meaning { return meaning{names: strings.Fields(names)} }

func (m meaning) saying(pattern string) meaning {
	m.says = regexp.MustCompile("(?i)" + pattern)
	return m
}

func (m meaning) of(types ...shape.Type) meaning {
	m.types = types
	return m
}

func (m meaning) everywhere() meaning {
	m.inAnyVariant = true
	return m
}

// requestMeanings is by canonical name. A name that is not here is looked for as it stands.
var requestMeanings = map[string]meaning{
	"idempotency_key": named("idempotency_key client_request_id client_token"),
	"model_ref": named("model model_id model_name engine").of(shape.String).
		saying(`^(the )?(id|name|identifier) of the model\b`),
	"input": named("messages contents input inputs prompt message query question input_text text").
		saying(`^(the )?(user's |input )?(prompt|messages?)\b`),
	"context_ref": named("previous_response_id previous_interaction_id session_id session_key " +
		"conversation_id thread_id chat_id context_id").of(shape.String),
	"reasoning": named("reasoning thinking think reasoning_effort thinking_config reasoning_config"),
	"output_schema": named("response_format output_schema response_json_schema response_schema "+
		"output_config.format text.format output_format json_schema format").of(shape.Object, shape.Any, shape.Unknown),
	"tools": named("tools functions"),
	"generation.max_output_tokens": named("max_output_tokens max_completion_tokens max_tokens max_new_tokens " +
		"max_tokens_to_sample").of(shape.Integer).
		saying(`max(imum)? (number of )?(output |new )?tokens (to|that can be) (generate|predict)`),
	"generation.temperature": named("temperature").of(shape.Number),
	"generation.top_p":       named("top_p").of(shape.Number).saying(`nucleus sampling|total probability mass`),
	"generation.options":     named("options").of(shape.Object),
}

// What a request sets to get a stream, and all of it.
var (
	streamFlag = named("stream streaming").of(shape.Boolean)
	usageFlag  = named("include_usage").of(shape.Boolean)
)

// The fields of frames.
var (
	modelName = named("model model_id model_name").of(shape.String)
	runID     = named("run_id response_id generation_id thread_id session_id response.id message.id " +
		"task_id conversation_id").of(shape.String)
	plainID  = named("id").of(shape.String)
	sequence = named("sequence_number sequence").of(shape.Integer)
	role     = named("role").of(shape.String)

	textPiece = named("delta delta_text text content reasoning_content thinking reasoning thought " +
		"response output_text answer completion token chunk").of(shape.String).
		saying(`^(the )?(model's )?(generated|partial) text\b`)
	refusal     = named("refusal").of(shape.String)
	thoughtFlag = named("thought is_thought is_reasoning").of(shape.Boolean)

	callID        = named("call_id tool_call_id tool_use_id id").of(shape.String)
	callName      = named("name tool_name tool_call_name function_name tool title").of(shape.String)
	callArguments = named("arguments args raw_input input tool_input parameters partial_json")
	argumentPiece = named("arguments args input partial_json arguments_delta delta").of(shape.String)
	callIndex     = named("index output_index content_block_index").of(shape.Integer)
	callOutput    = named("output raw_output result content response")
	errorFlag     = named("is_error").of(shape.Boolean)
	status        = named("status").of(shape.String)

	inputTokens = named("input_tokens prompt_tokens prompt_token_count input_token_count prompt_eval_count " +
		"input_length").of(shape.Integer).saying(`^(the )?number of (input tokens|tokens in the prompt)`)
	outputTokens = named("output_tokens completion_tokens candidates_token_count output_token_count " +
		"generated_tokens generated_token_count eval_count").of(shape.Integer).
		saying(`^(the )?number of (output tokens|tokens generated|generated tokens)`)

	finishReason = named("finish_reason stop_reason done_reason completion_reason").of(shape.String).
			saying(`^(the )?reason (why |that )?(the model|generation|streaming) (stopped|finished|ended)`)
	anyReason = named("reason status").of(shape.String)
	doneFlag  = named("done finished is_finished is_final final").of(shape.Boolean)
	okFlag    = named("ok success").of(shape.Boolean)

	errorHolder = named("error")
	errorCode   = named("code error_code error_kind error_type error.type").of(shape.String, shape.Integer).everywhere()
	errorDetail = named("error.message error_message message detail error").of(shape.String).everywhere()
	errorList   = named("errors").of(shape.Array)
)

// tagKeys is the keys whose values say what kind of message an object is, though no schema may list those.
// The first few name the whole of a frame.
var (
	namingKeys = []string{"type", "event", "kind"}
	tagKeys    = append(namingKeys, "method", "subtype", "stream", "state", "phase", "status")
)

// echoedKeys name what a frame only repeats of the request.
var echoedKeys = []string{"tools", "toolchoice"}

// The words that say how far something has come.
var (
	startWords    = wordsOf("start started begin added created init")
	pieceWords    = wordsOf("delta chunk partial")
	progressWords = wordsOf("progress updated queued pending running")
	successWords  = wordsOf("completed complete done finished finish end ended stop final success succeeded incomplete")
	failureWords  = wordsOf("error failed failure exception")
	cancelWords   = wordsOf("cancelled canceled aborted interrupted")
)

// The words that say what a node is about. One with a word that its rule does not expect is doubtful.
var (
	runWords = wordsOf("data payload params result event stream message response chat completion generation " +
		"turn run thread session system agent assistant choice candidate update res in")
	partWords      = wordsOf("content block part item output text")
	textWords      = wordsOf("refusal token answer")
	reasoningWords = wordsOf("reasoning thinking thought summary")
	toolWords      = wordsOf("tool function")
	callWords      = wordsOf("call use arguments args input json")
	resultWords    = wordsOf("result output response")
	usageWords     = wordsOf("usage metadata meta token details stats")

	// firstOnlyWords name a list of other answers to one request, of which an adapter takes the first.
	firstOnlyWords = wordsOf("choice candidate generation alternative")

	// asideWords name what no canonical event is about. Nothing below them is looked at.
	asideWords = wordsOf("audio image video logprob annotation citation signature safety grounding trace " +
		"instruction prompt prefill moderation")

	// placeholderWords are in the member of an enum that stands for no value.
	placeholderWords = wordsOf("unspecified")
)
