# What `claude -p --output-format stream-json --verbose --include-partial-messages`
# prints. Text is read from the partial messages; the whole ones repeat it.
imports: {"@anthropic-ai/sdk": anthropic}
surfaces:
  cli:
    stream: jsonl
    event_schema: sdk.d.ts#SDKMessage
    run_id: session_id
    events:
      started:
        when: {type: system, subtype: init}
        fields: {model_ref: model}
      reasoning_delta:
        when: {type: stream_event, event.type: content_block_delta, event.delta.type: thinking_delta}
        fields: {text: event.delta.thinking}
      output_delta:
        when: {type: stream_event, event.type: content_block_delta, event.delta.type: text_delta}
        fields: {text: event.delta.text}
      tool_call_delta:
        - when: {type: stream_event, event.type: content_block_delta, event.delta.type: input_json_delta}
          fields: {index: event.index, arguments: event.delta.partial_json}
        - when: {type: stream_event, event.type: content_block_start, event.content_block.type: tool_use}
          fields: {index: event.index, id: event.content_block.id, name: event.content_block.name}
      tool_call:
        when: {type: assistant, message.content.*.type: tool_use}
        fields:
          id: message.content.*.id
          name: message.content.*.name
          arguments: message.content.*.input
      tool_result:
        when: {type: user, message.content.*.type: tool_result}
        fields:
          id: message.content.*.tool_use_id
          output: message.content.*.content
          is_error: message.content.*.is_error
      usage:
        when: {type: result, usage: {present: true}}
        fields: {input_tokens: usage.input_tokens, output_tokens: usage.output_tokens}
      completed:
        when: {type: result, subtype: success, is_error: false}
        fields: {finish_reason: stop_reason}
      failed:
        - when: {type: result, subtype: success, is_error: true}
          fields: {detail: result}
        - when: {type: result, subtype: {not: [success, null]}}
          fields: {code: subtype, detail: errors.0}
    # A subagent's messages come between those of the agent that started it.
    spans:
      message:
        key: parent_tool_use_id
        open: {when: {type: stream_event, event.type: message_start}}
        inside: {when: {type: stream_event, event.type: message_delta}}
        close: {when: {type: stream_event, event.type: message_stop}}
        abort: {when: {type: system, subtype: api_retry}}
        witness: &text {capture: text.capture}
      block:
        in: message
        key: event.index
        open: {when: {type: stream_event, event.type: content_block_start}}
        inside: {when: {type: stream_event, event.type: content_block_delta}}
        close: {when: {type: stream_event, event.type: content_block_stop}}
        witness: *text
    exceptions:
      - wire: subtype
        value: model_fallback
        why: The CLI says so when it tries another model after an error. The SDK has no such message.
        witness: &fail {capture: fail.capture}
      - wire: message.content.*.citations
        why: The CLI leaves it out of the message in which it reports an error itself.
        witness: *fail
