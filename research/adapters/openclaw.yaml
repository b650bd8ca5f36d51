# OpenClaw, as a client.
surfaces:
  # The Gateway's WebSocket: chat.send, and the chat events that answer it.
  gateway:
    stream: json
    request_schema:
      .: protocol.schema.json#/definitions/RequestFrame
      params: protocol.schema.json#/definitions/ChatSendParams
    event_schema:
      .: protocol.schema.json#/definitions/EventFrame
      payload: protocol.schema.json#/definitions/ChatEvent
    run_id: payload.runId
    request:
      set: {type: req, method: chat.send}
      fields:
        idempotency_key: {wire: [params.idempotencyKey, id]}
        model_ref: {wire: params.agentId, strip_prefix: openclaw/}
        context_ref: params.sessionKey
        input: params.message
        reasoning: params.thinking
    events:
      output_delta:
        when: {type: event, event: chat, payload.state: delta}
        fields: {text: payload.deltaText}
      completed:
        when: {type: event, event: chat, payload.state: final}
        fields: {finish_reason: payload.stopReason}
      cancelled:
        when: {type: event, event: chat, payload.state: aborted}
        fields: {reason: payload.stopReason}
      failed:
        when: {type: event, event: chat, payload.state: error}
        fields: {code: payload.errorKind, detail: payload.errorMessage}
    exceptions:
      - wire: method
        value: chat.send
        why: A frame's method is any string; the schema's table of methods has this one.
        witness: {file: protocol.schema.json, quote: '"chat.send":'}
      - wire: event
        value: chat
        why: A frame's event is any string, and only the protocol guide lists the names.
        witness: {file: "openclaw-docs:docs/gateway/protocol.md", under: Common event families, quote: "- `chat`:"}

  # The HTTP endpoints call themselves compatible with OpenAI's, and have only
  # guides. Their shapes are borrowed, and only what a guide states is bound.
  responses:
    pin: openclaw-docs
    route: POST /v1/responses
    routes:
      models: GET /v1/models
    stream: sse
    sse: {event: type, done: true}
    request_schema: codex:POST /v1/responses
    event_schema: codex:POST /v1/responses
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: input
        context_ref: previous_response_id
        tools: tools
        generation.max_output_tokens: max_output_tokens
        generation.temperature: temperature
        generation.top_p: top_p
    events:
      started:
        when: {type: response.created}
      output_delta:
        when: {type: response.output_text.delta}
        fields: {text: delta}
      tool_call:
        when: {type: response.output_item.done, item.type: function_call}
        fields:
          id: item.call_id
          name: item.name
          arguments: {wire: item.arguments, codec: json}
      usage:
        when: {type: response.completed, response.usage: {present: true}}
        fields:
          input_tokens: response.usage.input_tokens
          output_tokens: response.usage.output_tokens
      completed:
        when: {type: response.completed}
      failed:
        when: {type: response.failed}
        fields: {detail: response.error.message}
    exceptions:
      - route: POST /v1/responses
        why: Only the guide states the routes.
        witness: {file: openresponses-http-api.md, quote: "`POST /v1/responses` endpoint"}
      - &models
        route: GET /v1/models
        why: Only the guide states the routes.
        witness: {file: openresponses-http-api.md, quote: "serves `GET /v1/models`"}
      - wire: type
        value: response.created
        why: The guide lists it among the events that are emitted.
        witness: {file: openresponses-http-api.md, under: Streaming (SSE), quote: "`response.created`"}
      - wire: type
        value: response.output_text.delta
        why: The guide lists it among the events that are emitted.
        witness: {file: openresponses-http-api.md, under: Streaming (SSE), quote: "`response.output_text.delta`"}
      - wire: type
        value: response.output_item.done
        why: The guide lists it among the events that are emitted.
        witness: {file: openresponses-http-api.md, under: Streaming (SSE), quote: "`response.output_item.done`"}
      - wire: type
        value: response.completed
        why: The guide lists it among the events that are emitted.
        witness: {file: openresponses-http-api.md, under: Streaming (SSE), quote: "`response.completed`"}
      - wire: type
        value: response.failed
        why: The guide lists it among the events that are emitted.
        witness: {file: openresponses-http-api.md, under: Streaming (SSE), quote: "`response.failed`"}
      - wire: item.type
        value: function_call
        why: The guide says that a tool call comes as this item.
        witness: {file: openresponses-http-api.md, quote: "a `function_call` output item"}

  chat:
    pin: openclaw-docs
    route: POST /v1/chat/completions
    routes:
      models: GET /v1/models
    stream: sse
    sse: {done: true}
    request_schema: codex:POST /v1/chat/completions
    event_schema: codex:POST /v1/chat/completions
    request:
      set: {stream: true, stream_options.include_usage: true}
      fields:
        model_ref: model
        input: messages
        tools: tools
        generation.max_output_tokens: max_completion_tokens
        generation.temperature: temperature
        generation.top_p: top_p
    events:
      output_delta:
        fields: {text: choices.0.delta.content}
      tool_call_delta:
        when: {choices.0.delta.tool_calls: {present: true}}
        fields:
          index: choices.0.delta.tool_calls.*.index
          id: choices.0.delta.tool_calls.*.id
          name: choices.0.delta.tool_calls.*.function.name
          arguments: choices.0.delta.tool_calls.*.function.arguments
      usage:
        when: {usage: {present: true}}
        fields: {input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens}
      failed:
        when: {error: {present: true}}
      completed:
        fields: {finish_reason: choices.0.finish_reason}
    exceptions:
      - route: POST /v1/chat/completions
        why: Only the guide states the routes.
        witness: {file: openresponses-http-api.md, quote: "`POST /v1/chat/completions`"}
      - *models
      - wire: choices.0.delta.content
        why: The guide says that content streams, and does not spell out the path.
        witness: {file: openai-http-api.md, under: Streaming (SSE), quote: partial content}
      - wire: choices.0.delta.tool_calls
        why: The guide describes these chunks.
        witness: {file: openai-http-api.md, quote: "`delta.tool_calls` chunks"}
      - wire: usage
        why: The guide describes this chunk.
        witness: {file: openai-http-api.md, quote: a trailing usage chunk}
      - wire: error
        why: OpenAI's chunks have no such key; the guide says that a failure comes as one, and names none of its fields.
        witness: {file: openai-http-api.md, quote: "emits an `error` object"}
      - wire: choices.0.finish_reason
        why: The guide describes the final chunk.
        witness: {file: openai-http-api.md, quote: "a final chunk with `finish_reason"}
