# OpenClaw, as a client.
surfaces:
  # The Gateway's WebSocket: chat.send, its reply, and the events of its run. The
  # socket also carries the runs of other clients, and the Gateway's own events.
  gateway:
    stream: json
    request_schema:
      .: protocol.schema.json#/definitions/RequestFrame
      params: protocol.schema.json#/definitions/ChatSendParams
    event_schema:
      - .: protocol.schema.json#/definitions/EventFrame
        payload:
          - protocol.schema.json#/definitions/ChatEvent
          - protocol.schema.json#/definitions/AgentEvent
      - protocol.schema.json#/definitions/ResponseFrame
    run_id: payload.runId
    match: {id: id, payload.runId: params.idempotencyKey}
    request:
      set: {type: req, method: chat.send}
      fields:
        idempotency_key: {wire: [params.idempotencyKey, id]}
        # Only the HTTP endpoints know the alias. Here, the default agent is the one that is not named.
        model_ref: {wire: params.agentId, strip_prefix: openclaw/, omit: openclaw/default}
        context_ref: params.sessionKey
        input: params.message
        reasoning: params.thinking
    events:
      started:
        when: {type: res, ok: true, payload.status: started}
      reasoning_delta:
        when: {type: event, event: agent, payload.stream: thinking}
        fields: {text: payload.data.delta}
      output_delta:
        - when: {type: event, event: chat, payload.state: delta}
          fields: {text: payload.deltaText, replace: payload.replace}
        # A slash command answers in the last frame alone.
        - when: {type: event, event: chat, payload.state: final, payload.message.content.*.type: text}
          fields: {text: payload.message.content.*.text}
          unless: output_delta
      # These two come only if the client has asked for the capability tool-events.
      tool_call:
        when: {type: event, event: agent, payload.stream: tool, payload.data.phase: start}
        fields: {id: payload.data.toolCallId, name: payload.data.name, arguments: payload.data.args}
      tool_result:
        when: {type: event, event: agent, payload.stream: tool, payload.data.phase: result}
        fields: {id: payload.data.toolCallId, output: payload.data.result, is_error: payload.data.isError}
      # Each report is the run's total so far.
      usage:
        when: {type: event, event: agent, payload.stream: usage}
        fields: {output_tokens: payload.data.outputTokens}
        merge: true
      completed:
        - when: {type: event, event: chat, payload.state: final}
          fields: {finish_reason: payload.stopReason}
        # A request that repeats an idempotency key gets no run, only the state of the first.
        - when: {type: res, ok: true, payload.status: ok}
          fields: {finish_reason: {wire: payload.status, values: {ok: already_run}}}
      cancelled:
        when: {type: event, event: chat, payload.state: aborted}
        fields: {reason: payload.stopReason}
      failed:
        - when: {type: event, event: chat, payload.state: error}
          fields: {code: payload.errorKind, detail: payload.errorMessage}
        - when: {type: res, ok: false}
          fields: {code: error.code, detail: error.message}
        # Such a request would get only the rest of the answer. The first one gets it all.
        - when: {type: res, ok: true, payload.status: {not: [started, ok, null]}}
          fields: {code: payload.status}
          unless: started
    exceptions:
      - wire: method
        value: chat.send
        why: A frame's method is any string; the schema's table of methods has this one.
        witness: {file: protocol.schema.json, quote: '"chat.send":'}
      - wire: event
        value: chat
        why: A frame's event is any string, and only the protocol guide lists the names.
        witness: {file: "openclaw-docs:docs/gateway/protocol.md", under: Common event families, quote: "- `chat`:"}
      - wire: event
        value: agent
        why: A frame's event is any string, and only the protocol guide lists the names.
        witness: {file: "openclaw-docs:docs/gateway/protocol.md", quote: "streamed `agent` events"}

      - wire: payload.status
        why: &reply The schema leaves the payload of a reply open.
        witness: {capture: [text.capture, repeat.capture, cancel.capture]}
      - {wire: payload.status, value: started, why: *reply, witness: &text {capture: text.capture}}
      - {wire: payload.status, value: ok, why: *reply, witness: {capture: repeat.capture}}

      - wire: payload.message.content.*.type
        value: text
        why: &open The schema leaves the message open.
        witness: &slash {capture: slash.capture}
      - {wire: payload.message.content.*.text, why: *open, witness: *slash}

      - wire: payload.stream
        value: thinking
        why: &agent The schema says neither which streams there are, nor what their data holds.
        witness: &think {capture: think.capture}
      - {wire: payload.data.delta, why: *agent, witness: *think}
      - {wire: payload.stream, value: usage, why: *agent, witness: *text}
      - {wire: payload.data.outputTokens, why: *agent, witness: *text}
      - {wire: payload.stream, value: tool, why: *agent, witness: &tool {capture: tool.capture}}
      - {wire: payload.data.phase, value: start, why: *agent, witness: *tool}
      - {wire: payload.data.phase, value: result, why: *agent, witness: *tool}
      - {wire: payload.data.toolCallId, why: *agent, witness: *tool}
      - {wire: payload.data.name, why: *agent, witness: *tool}
      - {wire: payload.data.args, why: *agent, witness: *tool}
      - {wire: payload.data.result, why: *agent, witness: *tool}
      - {wire: payload.data.isError, why: *agent, witness: *tool}

      - wire: payload.*
        why: The Gateway adds what it knows of the session to an agent's event, whose schema allows no other keys.
        witness: *tool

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
    run_id: response.id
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
    spans:
      response:
        open: {when: {type: response.created}}
        inside: {when: {type: response.in_progress}}
        close: {when: {type: response.completed}}
        abort: {when: {type: response.failed}}
        witness: *text
      message:
        <<: &item {in: response, key: output_index, repeat: {item: response.output}}
        id: [item.id, item_id]
        open: {when: {type: response.output_item.added, item.type: message}}
        close: {when: {type: response.output_item.done, item.type: message}}
        witness: *text
      text:
        in: message
        key: content_index
        open: {when: {type: response.content_part.added, part.type: output_text}}
        inside: {when: {type: response.output_text.delta}}
        close:
          - when: {type: response.output_text.done}
          - when: {type: response.content_part.done, part.type: output_text}
        text: [delta, text, part.text]
        repeat: {part: item.content}
        witness: *text
      call:
        <<: *item
        id: item.id
        open: {when: {type: response.output_item.added, item.type: function_call}}
        close: {when: {type: response.output_item.done, item.type: function_call}}
        keep: [item.call_id, item.name]
        text: item.arguments
        witness: *tool
    http_error: &error
      fields: {code: error.type, detail: error.message}
    exceptions:
      - borrowed: codex
        why: The endpoint leaves out much that OpenAI's schema requires, such as sequence numbers.
        witness: {capture: text.capture}
      - &message
        wire: error.message
        why: Only the guide shows the body of an error.
        witness: {file: openresponses-http-api.md, under: Errors, quote: '"error": { "message"'}
      - &type
        wire: error.type
        why: Only the guide shows the body of an error.
        witness: {file: openresponses-http-api.md, under: Errors, quote: '"type": "invalid_request_error"'}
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
    run_id: id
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
        fields: {code: error.type, detail: error.message}
      completed:
        fields: {finish_reason: choices.0.finish_reason}
    spans:
      choice:
        key: choices.0.index
        open: {when: {choices.0.delta.role: assistant}}
        inside: {when: {choices.0.delta.content: {not: ["", null]}}}
        witness: *text
      call:
        in: choice
        key: choices.0.delta.tool_calls.*.index
        open: {when: {choices.0.delta.tool_calls.*.function.name: {not: ["", null]}}}
        inside: {when: {choices.0.delta.tool_calls.*.function.arguments: {present: true}}}
        witness: *tool
    http_error: *error
    exceptions:
      - route: POST /v1/chat/completions
        why: Only the guide states the routes.
        witness: {file: openresponses-http-api.md, quote: "`POST /v1/chat/completions`"}
      - *models
      - *message
      - *type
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
        why: OpenAI's chunks have no such key; the guide says that a failure comes as one.
        witness: {file: openai-http-api.md, quote: "emits an `error` object"}
      - wire: choices.0.finish_reason
        why: The guide describes the final chunk.
        witness: {file: openai-http-api.md, quote: "a final chunk with `finish_reason"}
