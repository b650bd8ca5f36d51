# A server that answers OpenAI's /v1/responses.
role: server
surfaces:
  responses:
    route: POST /v1/responses
    routes:
      models: GET /v1/models
    stream: sse
    sse: {event: type}
    run_id: response.id
    sequence: sequence_number
    request:
      fields:
        model_ref: model
        input: input
        reasoning: reasoning
        tools: tools
        generation.stream: stream
        generation.max_output_tokens: max_output_tokens
        generation.temperature: temperature
        generation.top_p: top_p
      # Clients send these as a matter of course, and the model has no use for them. Any other key is refused.
      ignore: [instructions, tool_choice, parallel_tool_calls, store, include, prompt_cache_key, client_metadata]
    events:
      started:
        when: {type: response.created}
        set:
          response:
            <<: &response # what upstream requires of every frame that holds the response
              object: response
              created_at: 0
              instructions: null
              tools: []
              tool_choice: auto
              parallel_tool_calls: true
              metadata: null
              temperature: null
              top_p: null
            status: in_progress
            error: null
            incomplete_details: null
        fields: {model_ref: response.model}
      reasoning_delta:
        when: {type: response.reasoning_summary_text.delta}
        fields: {text: delta}
      output_delta:
        when: {type: response.output_text.delta}
        set: {logprobs: []}
        fields: {text: delta}
      tool_call_delta:
        - when: {type: response.function_call_arguments.delta}
          fields: {index: output_index, arguments: delta}
        - when: {type: response.output_item.added, item.type: function_call}
          set: {item.status: in_progress}
          fields: {index: output_index, id: item.call_id, name: item.name, arguments: item.arguments}
      tool_call:
        when: {type: response.output_item.done, item.type: function_call}
        set: {item.status: completed}
        fields:
          id: item.call_id
          name: item.name
          arguments: {wire: item.arguments, codec: json}
      usage:
        when: {type: [response.completed, response.incomplete, response.failed], response.usage: {present: true}}
        set:
          response.usage:
            input_tokens_details: {cached_tokens: 0, cache_write_tokens: 0}
            output_tokens_details: {reasoning_tokens: 0}
        fields:
          input_tokens: response.usage.input_tokens
          output_tokens: response.usage.output_tokens
        total: response.usage.total_tokens
      completed:
        - when: {type: response.completed}
          set: {response: {<<: *response, error: null, incomplete_details: null}}
          fields: {finish_reason: {wire: response.status, values: {completed: stop}}}
        - when: {type: response.incomplete}
          set: {response: {<<: *response, error: null, status: incomplete}}
          fields: {finish_reason: {wire: response.incomplete_details.reason, values: {max_output_tokens: length}}}
      failed:
        - when: {type: response.failed}
          set: {response: {<<: *response, incomplete_details: null, status: failed}}
          fields: {code: response.error.code, detail: response.error.message}
        - when: {type: error}
          set: {param: null}
          fields: {code: code, detail: message}

    # A frame here that has no set takes that of the binding above which describes it.
    spans:
      response:
        open: {when: {type: response.created}}
        close: {when: {type: response.completed}}
        abort: {when: {type: [response.incomplete, response.failed, error]}}
        keep: response.model
        witness: {file: openapi.yaml, under: &stream "/responses:", quote: "event: response.created"}
      reasoning:
        <<: &item
          in: response
          key: output_index
          id: [item.id, item_id]
          repeat: {item: response.output}
          witness: {file: openapi.yaml, under: *stream, quote: "event: response.output_item.added"}
        open: {when: {type: response.output_item.added, item.type: reasoning}}
        close: {when: {type: response.output_item.done, item.type: reasoning}}
      summary:
        in: reasoning
        key: summary_index
        open: {when: {type: response.reasoning_summary_part.added}, set: {part.type: summary_text}}
        inside: {when: {type: response.reasoning_summary_text.delta}}
        close:
          - when: {type: response.reasoning_summary_text.done}
          - {when: {type: response.reasoning_summary_part.done}, set: {part.type: summary_text}}
        text: [delta, text, part.text]
        repeat: {part: item.summary}
        witness:
          file: openapi.yaml
          under: ResponseReasoningSummaryPartAddedEvent
          quote: Emitted when a new reasoning summary part is added.
      message:
        <<: *item
        open:
          when: {type: response.output_item.added, item.type: message}
          set: {item: {role: assistant, status: in_progress}}
        close:
          when: {type: response.output_item.done, item.type: message}
          set: {item: {role: assistant, status: completed}}
      text:
        in: message
        key: content_index
        open:
          when: {type: response.content_part.added, part.type: output_text}
          set: &part {part: {annotations: [], logprobs: []}}
        inside: {when: {type: response.output_text.delta}}
        close:
          - {when: {type: response.output_text.done}, set: {logprobs: []}}
          - {when: {type: response.content_part.done, part.type: output_text}, set: *part}
        text: [delta, text, part.text]
        repeat: {part: item.content}
        witness: {file: openapi.yaml, under: *stream, quote: "event: response.content_part.added"}
      call:
        <<: *item
        open: {when: {type: response.output_item.added, item.type: function_call}}
        inside: {when: {type: response.function_call_arguments.delta}}
        close:
          - when: {type: response.function_call_arguments.done}
          - when: {type: response.output_item.done, item.type: function_call}
        keep: [item.call_id, [item.name, name]]
        text: [delta, arguments, item.arguments]

    http_error:
      schema: openapi.yaml#/components/schemas/ErrorResponse
      set: {error: {type: invalid_request_error, param: null}}
      fields: {code: error.code, detail: error.message}
