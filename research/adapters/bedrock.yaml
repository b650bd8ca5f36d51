# Amazon Bedrock's ConverseStream, as a client. The caller signs the request.
surfaces:
  converse:
    route: POST /model/{modelId}/converse-stream
    stream: eventstream
    request:
      fields:
        model_ref: path:modelId
        input: messages
        tools: toolConfig.tools
        generation.max_output_tokens: inferenceConfig.maxTokens
        generation.temperature: inferenceConfig.temperature
        generation.top_p: inferenceConfig.topP
    events:
      started:
        when: {event: messageStart}
      reasoning_delta:
        when: {event: contentBlockDelta, data.delta.reasoningContent.text: {present: true}}
        fields: {text: data.delta.reasoningContent.text}
      output_delta:
        when: {event: contentBlockDelta, data.delta.text: {present: true}}
        fields: {text: data.delta.text}
      tool_call_delta:
        - when: {event: contentBlockDelta, data.delta.toolUse: {present: true}}
          fields: {index: data.contentBlockIndex, arguments: data.delta.toolUse.input}
        - when: {event: contentBlockStart, data.start.toolUse: {present: true}}
          fields: {index: data.contentBlockIndex, id: data.start.toolUse.toolUseId, name: data.start.toolUse.name}
      usage:
        when: {event: metadata}
        fields: {input_tokens: data.usage.inputTokens, output_tokens: data.usage.outputTokens}
      completed:
        when: {event: messageStop}
        fields: {finish_reason: data.stopReason}
      failed:
        when: {exception: true}
        fields: {code: event, detail: data.message}
    spans:
      call:
        key: data.contentBlockIndex
        optional: true # a block of text has no opening frame, and has the same closing one
        open: {when: {event: contentBlockStart, data.start.toolUse: {present: true}}}
        inside: {when: {event: contentBlockDelta, data.delta.toolUse: {present: true}}}
        close: {when: {event: contentBlockStop}}
        witness:
          file: bedrock-runtime-2023-09-30.json
          under: '#ConverseStreamOutput": {'
          quote: Start information for a content block.
    http_error: {fields: {detail: message}}
