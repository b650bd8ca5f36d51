# The Agent Client Protocol, as a client: one prompt turn, in JSON-RPC frames.
surfaces:
  session:
    stream: jsonl
    request_schema:
      .: schema/v1/schema.json#/anyOf/1 # a client's message, with its jsonrpc key
      params: schema/v1/schema.json#/$defs/PromptRequest
    event_schema:
      - .: schema/v1/schema.json#/$defs/AgentNotification
        params: schema/v1/schema.json#/$defs/SessionNotification
      - .: schema/v1/schema.json#/$defs/AgentResponse
        result: schema/v1/schema.json#/$defs/PromptResponse
    run_id: params.sessionId
    request:
      set: {jsonrpc: "2.0", method: session/prompt}
      fields:
        idempotency_key: id # it pairs the reply with the request; an agent does not drop repeats
        context_ref: params.sessionId
        input: params.prompt
    events:
      reasoning_delta:
        when: {method: session/update, params.update.sessionUpdate: agent_thought_chunk, params.update.content.type: text}
        fields: {text: params.update.content.text}
      output_delta:
        when: {method: session/update, params.update.sessionUpdate: agent_message_chunk, params.update.content.type: text}
        fields: {text: params.update.content.text}
      tool_call:
        when: {method: session/update, params.update.sessionUpdate: tool_call}
        fields: {id: params.update.toolCallId, name: params.update.title, arguments: params.update.rawInput}
      tool_result:
        when: {method: session/update, params.update.sessionUpdate: tool_call_update, params.update.status: [completed, failed]}
        fields: {id: params.update.toolCallId, output: params.update.rawOutput}
      cancelled:
        when: {result.stopReason: cancelled}
      completed:
        when: {result.stopReason: {not: [cancelled, null]}}
        fields: {finish_reason: result.stopReason}
      failed:
        when: {error: {present: true}}
        fields: {code: error.code, detail: error.message}
    exceptions:
      - wire: method
        value: session/prompt
        why: A frame's method is any string; the payload's schema names its own.
        witness: {file: schema/v1/schema.json, under: '"PromptRequest":', quote: '"x-method": "session/prompt"'}
      - wire: method
        value: session/update
        why: A frame's method is any string; the payload's schema names its own.
        witness: {file: schema/v1/schema.json, quote: '"x-method": "session/update"'}
