# Hermes Agent's API server, as a client. It publishes no schema, so the shapes
# are the dicts that its handlers write and the keys that they read.
surfaces:
  agent:
    route: POST /v1/runs
    routes:
      events: GET /v1/runs/{run_id}/events
      cancel: POST /v1/runs/{run_id}/stop
      models: GET /v1/models
    stream: sse
    request_schema: api_server.py#reads(body, APIServerAdapter._handle_runs)
    event_schema: api_server.py#events(event)
    run_id: run_id
    request:
      fields:
        model_ref: model
        input: input
        context_ref: previous_response_id
    events:
      reasoning_delta:
        when: {event: reasoning.available}
        fields: {text: text}
      output_delta:
        when: {event: message.delta}
        fields: {text: delta}
      # A run names its tools, but sends no call's id, arguments or output.
      tool_call:
        when: {event: tool.started}
        fields: {name: tool}
      tool_result:
        when: {event: tool.completed}
      usage:
        when: {event: run.completed, usage: {present: true}}
        fields: {input_tokens: usage.input_tokens, output_tokens: usage.output_tokens}
      completed:
        when: {event: run.completed}
      cancelled:
        when: {event: run.cancelled}
      failed:
        when: {event: run.failed}
        fields: {detail: error}
    exceptions:
      - wire: usage.input_tokens
        why: &usage The dict comes back from another thread. The run's status is given the same one, and the guide shows that.
        witness: {file: api-server.md, under: 'GET /v1/runs/\{run_id\}', quote: '"usage": {"input_tokens"'}
      - wire: usage.output_tokens
        why: *usage
        witness: {file: api-server.md, under: 'GET /v1/runs/\{run_id\}', quote: '"output_tokens"'}

  responses:
    route: POST /v1/responses
    routes:
      models: GET /v1/models
    stream: sse
    sse: {event: type}
    request_schema: api_server.py#reads(body, APIServerAdapter._handle_responses)
    # The same function builds output items, which have a type too.
    event_schema: api_server.py#events(type=response.*, APIServerAdapter._write_sse_responses)
    run_id: response.id
    sequence: sequence_number
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: input
        context_ref: previous_response_id
    events:
      started:
        when: {type: response.created}
        fields: {model_ref: response.model}
      output_delta:
        when: {type: response.output_text.delta}
        fields: {text: delta}
      tool_call:
        when: {type: response.output_item.done, item.type: function_call}
        fields:
          id: item.call_id
          name: item.name
          arguments: {wire: item.arguments, codec: json}
      tool_result:
        when: {type: response.output_item.done, item.type: function_call_output}
        fields: {id: item.call_id, output: item.output}
      usage:
        when: {type: [response.completed, response.failed], response.usage: {present: true}}
        fields:
          input_tokens: response.usage.input_tokens
          output_tokens: response.usage.output_tokens
      completed:
        when: {type: response.completed}
        fields: {finish_reason: response.status}
      failed:
        when: {type: response.failed}
        fields: {code: response.error.type, detail: response.error.message}

  chat:
    route: POST /v1/chat/completions
    routes:
      models: GET /v1/models
    stream: sse
    sse: {done: true}
    request_schema: api_server.py#reads(body, APIServerAdapter._handle_chat_completions)
    event_schema:
      - api_server.py#events(object, APIServerAdapter._write_sse_chat_completion)
      - api_server.py#events(status, APIServerAdapter._handle_chat_completions._on_tool_start, APIServerAdapter._handle_chat_completions._on_tool_complete)
    run_id: id
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: messages
    events:
      started:
        when: {choices.0.delta.role: assistant}
        fields: {model_ref: model}
      output_delta:
        fields: {text: choices.0.delta.content}
      # Tools are reported in frames of their own, without arguments or output.
      tool_call:
        when: {status: running}
        fields: {id: toolCallId, name: tool}
      tool_result:
        when: {status: completed}
        fields: {id: toolCallId}
      usage:
        fields: {input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens}
      failed:
        - when: {choices.0.finish_reason: error, error: {present: true}}
          fields: {code: error.type, detail: error.message}
        - when: {choices.0.finish_reason: error, error: {present: false}}
      completed:
        when: {choices.0.finish_reason: [stop, length]}
        fields: {finish_reason: choices.0.finish_reason}
