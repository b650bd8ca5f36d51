# Ollama's native API, as a client. Its OpenAPI file leaves out some of what the
# server sends, so the exceptions cite its API guides.
surfaces:
  chat:
    route: POST /api/chat
    routes:
      models: GET /api/tags
    stream: ndjson
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: messages
        reasoning: think
        output_schema: format
        tools: tools
        generation.options: options
        generation.max_output_tokens: options.num_predict
        generation.temperature: options.temperature
        generation.top_p: options.top_p
    events:
      reasoning_delta: {fields: {text: message.thinking}}
      output_delta: {fields: {text: message.content}}
      tool_call:
        fields:
          id: message.tool_calls.*.id
          name: message.tool_calls.*.function.name
          arguments: message.tool_calls.*.function.arguments
      usage:
        when: {done: true, eval_count: {present: true}}
        fields: {input_tokens: prompt_eval_count, output_tokens: eval_count}
      failed:
        when: {error: {present: true}}
        fields: {detail: error}
      completed:
        when: {done: true}
        fields: {finish_reason: done_reason}
    http_error: {fields: {detail: error}}
    exceptions:
      - wire: done_reason
        why: The stream schema leaves it out; the API guide shows it in the last frame.
        witness: {file: docs/api.md, under: Chat request (Streaming with tools), quote: '"done_reason": "stop"'}
      - wire: prompt_eval_count
        why: The stream schema leaves it out; the API guide shows it in the last frame.
        witness: {file: docs/api.md, under: Chat request (Streaming), quote: '"prompt_eval_count"'}
      - wire: eval_count
        why: The stream schema leaves it out; the API guide shows it in the last frame.
        witness: {file: docs/api.md, under: Chat request (Streaming), quote: '"eval_count"'}
      - wire: message.tool_calls.*.id
        why: The server gives each call an id, and neither the schema nor the guides say so.
        witness: {capture: tool.capture}
      - &error
        wire: error
        why: No stream schema has the frame that reports a failure after the reply has begun.
        witness: {file: docs/api/errors.mdx, under: Errors that occur while streaming, quote: '{"error":'}

  generate:
    route: POST /api/generate
    routes:
      models: GET /api/tags
    stream: ndjson
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: prompt
        reasoning: think
        output_schema: format
        generation.options: options
        generation.max_output_tokens: options.num_predict
        generation.temperature: options.temperature
        generation.top_p: options.top_p
    events:
      reasoning_delta: {fields: {text: thinking}}
      output_delta: {fields: {text: response}}
      usage:
        when: {done: true, eval_count: {present: true}}
        fields: {input_tokens: prompt_eval_count, output_tokens: eval_count}
      failed:
        when: {error: {present: true}}
        fields: {detail: error}
      completed:
        when: {done: true}
        fields: {finish_reason: done_reason}
    http_error: {fields: {detail: error}}
    exceptions:
      - *error
