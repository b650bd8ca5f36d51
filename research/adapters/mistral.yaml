# Mistral's chat completions, as a client. Its spec describes the whole server-sent
# event, so each path starts with data.
surfaces:
  chat:
    route: POST /v1/chat/completions
    routes:
      models: GET /v1/models
    stream: sse
    sse: {envelope: true, done: true}
    run_id: data.id
    request:
      set: {stream: true}
      fields:
        model_ref: model
        input: messages
        reasoning: reasoning_effort
        output_schema: response_format
        tools: tools
        generation.max_output_tokens: max_tokens
        generation.temperature: temperature
        generation.top_p: top_p
    events:
      started:
        fields: {model_ref: data.model}
        once: true
      reasoning_delta:
        when: {data.choices.0.delta.content.*.type: thinking, data.choices.0.delta.content.*.thinking.*.type: text}
        fields: {text: data.choices.0.delta.content.*.thinking.*.text}
      # The content is a string, or a list of chunks.
      output_delta:
        - when: {data.choices.0.delta.content: {type: string}}
          fields: {text: data.choices.0.delta.content}
        - when: {data.choices.0.delta.content.*.type: text}
          fields: {text: data.choices.0.delta.content.*.text}
      # Arguments that are text may be a piece. An object is the whole.
      tool_call_delta:
        when: {data.choices.0.delta.tool_calls.*.function.arguments: {type: string}}
        fields:
          index: data.choices.0.delta.tool_calls.*.index
          id: data.choices.0.delta.tool_calls.*.id
          name: data.choices.0.delta.tool_calls.*.function.name
          arguments: data.choices.0.delta.tool_calls.*.function.arguments
      tool_call:
        when: {data.choices.0.delta.tool_calls.*.function.arguments: {type: object}}
        fields:
          id: data.choices.0.delta.tool_calls.*.id
          name: data.choices.0.delta.tool_calls.*.function.name
          arguments: data.choices.0.delta.tool_calls.*.function.arguments
      usage:
        fields: {input_tokens: data.usage.prompt_tokens, output_tokens: data.usage.completion_tokens}
      failed:
        when: {data.choices.0.finish_reason: error}
      completed:
        when: {data.choices.0.finish_reason: {not: [error, null]}}
        fields: {finish_reason: data.choices.0.finish_reason}
