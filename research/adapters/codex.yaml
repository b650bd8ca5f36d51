# OpenAI's Responses and Chat Completions APIs, as a client.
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
