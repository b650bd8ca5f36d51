# A server that answers Ollama's /api/chat.
role: server
surfaces:
  chat:
    route: POST /api/chat
    stream: ndjson
    request:
      set: {stream: true}
      fields: {model_ref: model, input: messages, tools: tools, generation.options: options}
    events:
      output_delta:
        set: {done: false, message.role: assistant}
        fields: {text: message.content}
      tool_call:
        set: {done: false, message: {role: assistant, content: ""}}
        fields:
          name: message.tool_calls.*.function.name
          arguments: message.tool_calls.*.function.arguments
      failed:
        when: {error: {present: true}}
        fields: {detail: error}
      completed:
        when: {done: true}
        set: {message: {role: assistant, content: ""}}
        fields: {finish_reason: done_reason}
    exceptions:
      - wire: done_reason
        why: The stream schema leaves it out, and the schema of the whole reply has it.
        witness: {schema: docs/openapi.yaml#/components/schemas/ChatResponse}
      - wire: error
        why: No stream schema has the frame that reports a failure after the reply has begun.
        witness: {file: docs/api/errors.mdx, under: Errors that occur while streaming, quote: '{"error":'}
