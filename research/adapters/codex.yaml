# OpenAI's Responses and Chat Completions APIs, and what its Codex CLI prints, as a client.
surfaces:
  responses:
    route: POST /v1/responses
    routes:
      cancel: POST /v1/responses/{response_id}/cancel
      models: GET /v1/models
    stream: sse
    sse: {event: type}
    run_id: response.id
    sequence: sequence_number
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: input
        context_ref: previous_response_id
        reasoning: reasoning
        output_schema: text.format
        tools: tools
        generation.max_output_tokens: max_output_tokens
        generation.temperature: temperature
        generation.top_p: top_p
    events:
      started:
        when: {type: response.created}
        fields: {model_ref: response.model}
      reasoning_delta:
        when: {type: [response.reasoning_summary_text.delta, response.reasoning_text.delta]}
        fields: {text: delta}
      output_delta:
        when: {type: [response.output_text.delta, response.refusal.delta]}
        fields: {text: delta}
      tool_call_delta:
        - when: {type: response.function_call_arguments.delta}
          fields: {index: output_index, arguments: delta}
        - when: {type: response.output_item.added, item.type: function_call}
          fields: {index: output_index, id: item.call_id, name: item.name}
      tool_call:
        - when: {type: response.output_item.done, item.type: function_call}
          fields:
            id: item.call_id
            name: item.name
            arguments: {wire: item.arguments, codec: json}
        - when: {type: response.output_item.done, item.type: custom_tool_call}
          fields: {id: item.call_id, name: item.name, arguments: item.input}
      tool_result:
        when: {type: response.output_item.done, item.type: function_call_output}
        fields: {id: item.call_id, output: item.output}
      usage:
        when:
          type: [response.completed, response.incomplete, response.failed]
          response.usage: {present: true}
        fields:
          input_tokens: response.usage.input_tokens
          output_tokens: response.usage.output_tokens
      completed:
        - when: {type: response.completed}
          fields: {finish_reason: response.status}
        - when: {type: response.incomplete}
          fields: {finish_reason: response.incomplete_details.reason}
      failed:
        - when: {type: response.failed}
          fields: {code: response.error.code, detail: response.error.message}
        - when: {type: error}
          fields: {code: code, detail: message}
    spans:
      response:
        open: {when: {type: response.created}}
        inside: {when: {type: response.in_progress}}
        close: {when: {type: response.completed}}
        abort: {when: {type: [response.incomplete, response.failed, error]}}
        witness: {file: openapi.yaml, under: &stream "/responses:", quote: "event: response.created"}
      message:
        <<: &item
          in: response
          key: output_index
          id: [item.id, item_id]
          repeat: {item: response.output}
          witness: {file: openapi.yaml, under: *stream, quote: "event: response.output_item.added"}
        open: {when: {type: response.output_item.added, item.type: message}}
        close: {when: {type: response.output_item.done, item.type: message}}
      text:
        <<: &part
          in: message
          key: content_index
          repeat: {part: item.content}
          witness: {file: openapi.yaml, under: *stream, quote: "event: response.content_part.added"}
        open: {when: {type: response.content_part.added, part.type: output_text}}
        inside: {when: {type: [response.output_text.delta, response.output_text.annotation.added]}}
        close:
          - when: {type: response.output_text.done}
          - when: {type: response.content_part.done, part.type: output_text}
        text: [delta, text, part.text]
      refusal:
        <<: *part
        open: {when: {type: response.content_part.added, part.type: refusal}}
        inside: {when: {type: response.refusal.delta}}
        close:
          - when: {type: response.refusal.done}
          - when: {type: response.content_part.done, part.type: refusal}
        text: [delta, refusal, part.refusal]
      reasoning:
        <<: *item
        open: {when: {type: response.output_item.added, item.type: reasoning}}
        close: {when: {type: response.output_item.done, item.type: reasoning}}
      thought:
        <<: *part
        in: reasoning
        optional: true # compatible servers send the pieces with no part around them
        open: {when: {type: response.content_part.added, part.type: reasoning_text}}
        inside: {when: {type: response.reasoning_text.delta}}
        close:
          - when: {type: response.reasoning_text.done}
          - when: {type: response.content_part.done, part.type: reasoning_text}
        text: [delta, text, part.text]
      summary:
        in: reasoning
        key: summary_index
        open: {when: {type: response.reasoning_summary_part.added}}
        inside: {when: {type: response.reasoning_summary_text.delta}}
        close:
          - when: {type: response.reasoning_summary_text.done}
          - when: {type: response.reasoning_summary_part.done}
        text: [delta, text, part.text]
        repeat: {part: item.summary}
        witness:
          file: openapi.yaml
          under: ResponseReasoningSummaryPartAddedEvent
          quote: Emitted when a new reasoning summary part is added.
      call:
        <<: *item
        open: {when: {type: response.output_item.added, item.type: function_call}}
        inside: {when: {type: response.function_call_arguments.delta}}
        close:
          - when: {type: response.function_call_arguments.done}
          - when: {type: response.output_item.done, item.type: function_call}
        keep: [item.call_id, [item.name, name]]
        text: [delta, arguments, item.arguments]
      other_item:
        <<: *item
        id: item.id
        optional: true # the service does not always close the item that lists an MCP server's tools
        open: {when: {type: response.output_item.added, item.type: &other {not: [message, reasoning, function_call]}}}
        close: {when: {type: response.output_item.done, item.type: *other}}
    http_error: &error
      schema: openapi.yaml#/components/schemas/ErrorResponse
      fields: {code: [error.code, error.type], detail: error.message}

  chat:
    route: POST /v1/chat/completions
    routes:
      models: GET /v1/models
    stream: sse
    sse: {done: true}
    run_id: id
    request:
      set: {stream: true, stream_options.include_usage: true}
      fields:
        model_ref: model
        input: messages
        reasoning: reasoning_effort
        output_schema: response_format
        tools: tools
        generation.max_output_tokens: max_completion_tokens
        generation.temperature: temperature
        generation.top_p: top_p
    events:
      started:
        when: {choices.0.delta.role: assistant}
        fields: {model_ref: model}
        once: true # compatible servers repeat the role in every chunk
      output_delta:
        - fields: {text: choices.0.delta.content}
        - fields: {text: choices.0.delta.refusal}
      tool_call_delta:
        fields:
          index: choices.0.delta.tool_calls.*.index
          id: choices.0.delta.tool_calls.*.id
          name: choices.0.delta.tool_calls.*.function.name
          arguments: choices.0.delta.tool_calls.*.function.arguments
      usage:
        fields: {input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens}
      completed:
        fields: {finish_reason: choices.0.finish_reason}
    # The spec does not say in which order the pieces of a tool call come, so they have no span.
    spans:
      choice:
        key: choices.0.index
        open: {when: {choices.0.delta.role: assistant}}
        inside:
          - when: {choices.0.delta.content: {not: ["", null]}}
          - when: {choices.0.delta.refusal: {not: ["", null]}}
          - when: {choices.0.delta.tool_calls: {present: true}}
        witness: {file: openapi.yaml, under: /chat/completions, quote: '"delta":{"role":"assistant","content":""}'}
    http_error: *error

  # What `codex exec --json` prints. Items come whole, and not in pieces.
  exec:
    pin: codex-sdk
    stream: jsonl
    event_schema: dist/index.d.ts#ThreadEvent
    run_id: thread_id
    events:
      started:
        when: {type: thread.started}
      reasoning_delta:
        when: {type: item.completed, item.type: reasoning}
        fields: {text: item.text}
      output_delta:
        when: {type: item.completed, item.type: agent_message}
        fields: {text: item.text}
      tool_call:
        - when: {type: item.started, item.type: command_execution}
          fields: {id: item.id, name: item.type, arguments: item.command}
        - when: {type: item.started, item.type: mcp_tool_call}
          fields: {id: item.id, name: item.tool, arguments: item.arguments}
        - when: {type: item.completed, item.type: file_change}
          fields: {id: item.id, name: item.type, arguments: item.changes}
      tool_result:
        - when: {type: item.completed, item.type: command_execution, item.status: [completed, failed]}
          fields:
            id: item.id
            output: item.aggregated_output
            is_error: &failed {wire: item.status, values: {completed: false, failed: true}}
        - when: {type: item.completed, item.type: mcp_tool_call, item.status: [completed, failed]}
          fields: {id: item.id, output: [item.result, item.error], is_error: *failed}
        - when: {type: item.completed, item.type: file_change}
          fields: {id: item.id, is_error: *failed}
      usage:
        when: {type: turn.completed}
        fields: {input_tokens: usage.input_tokens, output_tokens: usage.output_tokens}
      completed:
        when: {type: turn.completed}
      # The event `error` is left out. It also reports a retry, after which the turn goes on.
      failed:
        when: {type: turn.failed}
        fields: {detail: error.message}
    exceptions:
      - wire: item.exit_code
        value: null
        why: &lacks The CLI writes null for what it does not have, where the SDK says that it is left out.
        witness: {capture: tool.capture}
      - {wire: item.result, value: null, why: *lacks, witness: &outside {capture: outside-tool.capture}}
      - {wire: item.error, value: null, why: *lacks, witness: *outside}
      - wire: item.status
        value: in_progress
        why: The CLI also announces a change of files before it is made, which the SDK does not foresee.
        witness: {capture: patch.capture}
