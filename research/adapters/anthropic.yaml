# Anthropic's Messages API, as a client. The shapes are the types of its SDK. Only the
# SDK's code has the route, the header, and the events ping and error.
surfaces:
  messages:
    route: POST /v1/messages
    stream: sse
    sse: {event: type}
    request_schema: resources/messages/messages.d.ts#MessageCreateParams
    event_schema: resources/messages/messages.d.ts#RawMessageStreamEvent
    run_id: message.id
    request:
      set: {stream: true, "header:anthropic-version": "2026-10-21"}
      fields:
        model_ref: model
        input: messages
        reasoning: thinking
        output_schema: output_config.format
        tools: tools
        generation.max_output_tokens: max_tokens
    events:
      started:
        when: {type: message_start}
        fields: {model_ref: message.model}
      reasoning_delta:
        when: {type: content_block_delta, delta.type: thinking_delta}
        fields: {text: delta.thinking}
      output_delta:
        when: {type: content_block_delta, delta.type: text_delta}
        fields: {text: delta.text}
      tool_call_delta:
        - when: {type: content_block_delta, delta.type: input_json_delta}
          fields: {index: index, arguments: delta.partial_json}
        - when: {type: content_block_start, content_block.type: tool_use}
          fields: {index: index, id: content_block.id, name: content_block.name}
      # The last count of each kind holds, and the later frame may lack the input's.
      usage:
        - when: {type: message_start, message.usage: {present: true}}
          fields: {input_tokens: message.usage.input_tokens}
          merge: true
        - when: {type: message_delta, usage: {present: true}}
          fields: {input_tokens: usage.input_tokens, output_tokens: usage.output_tokens}
          merge: true
      completed:
        when: {type: message_delta, delta.stop_reason: {present: true}}
        fields: {finish_reason: delta.stop_reason}
      failed:
        when: {type: error}
        fields: {code: error.type, detail: error.message}
    spans:
      message:
        open: {when: {type: message_start}}
        inside: {when: {type: message_delta}}
        close: {when: {type: message_stop}}
        abort: {when: {type: error}}
        witness: {file: lib/MessageStream.js, quote: "if (event.type === 'message_start') { if (snapshot) { throw"}
      text:
        <<: &block
          in: message
          key: index
          close: {when: {type: content_block_stop}}
          witness: {file: lib/MessageStream.js, quote: "case 'content_block_start': snapshot.content.push("}
        open: {when: {type: content_block_start, content_block.type: text}}
        inside: {when: {type: content_block_delta, delta.type: [text_delta, citations_delta]}}
        text: [delta.text, content_block.text]
      thinking:
        <<: *block
        open: {when: {type: content_block_start, content_block.type: thinking}}
        inside: {when: {type: content_block_delta, delta.type: [thinking_delta, signature_delta]}}
      call:
        <<: *block
        open: {when: {type: content_block_start, content_block.type: [tool_use, server_tool_use]}}
        inside: {when: {type: content_block_delta, delta.type: input_json_delta}}
      other:
        <<: *block
        open: {when: {type: content_block_start, content_block.type: {not: [text, thinking, tool_use, server_tool_use]}}}
    http_error:
      schema: resources/shared.d.ts#ErrorResponse
      fields: {code: error.type, detail: error.message}
    exceptions:
      - route: POST /v1/messages
        why: Only the SDK's code has it.
        witness: {file: resources/messages/messages.js, quote: "post('/v1/messages',"}
      - wire: header:anthropic-version
        why: The SDK sends it with every request.
        witness: {file: client.js, quote: "'anthropic-version': '2026-10-21'"}
      - wire: type
        value: ping
        unbound: true
        why: It keeps the connection alive, and the SDK passes over it before its types apply.
        witness: {file: core/streaming.js, quote: "sse.event === 'ping'"}
      - wire: type
        value: error
        why: The SDK throws on it before its types apply.
        witness: {file: core/streaming.js, quote: "sse.event === 'error'"}
      - wire: error.type
        why: &error The SDK reads the event as it does the body of an error status.
        witness: &body {schema: resources/shared.d.ts#ErrorResponse}
      - {wire: error.message, why: *error, witness: *body}
