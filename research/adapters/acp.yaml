# The Agent Client Protocol, as a client: one prompt turn, in JSON-RPC frames. The connection
# also carries other sessions, the replies to other requests, and the agent's own requests.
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
      - schema/v1/schema.json#/$defs/AgentRequest
    run_id: params.sessionId
    match: {id: id, params.sessionId: params.sessionId}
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
      # A call may be announced before its arguments are known. Its later titles describe the result.
      tool_call:
        - when: {method: session/update, params.update.sessionUpdate: tool_call}
          fields: {id: params.update.toolCallId, name: params.update.title, arguments: params.update.rawInput}
          merge: id
        - when:
            method: session/update
            params.update.sessionUpdate: tool_call_update
            params.update.rawInput: {present: true}
          fields: {id: params.update.toolCallId, arguments: params.update.rawInput}
          merge: id
      # Not every agent gives the tool's own output. What it shows the user then stands in.
      tool_result:
        - when:
            method: session/update
            params.update.sessionUpdate: [tool_call_update, tool_call]
            params.update.status: [completed, failed]
            params.update.rawOutput: {present: true}
          fields:
            id: params.update.toolCallId
            output: params.update.rawOutput
            is_error: &failed {wire: params.update.status, values: {completed: false, failed: true}}
        - when:
            method: session/update
            params.update.sessionUpdate: [tool_call_update, tool_call]
            params.update.status: [completed, failed]
            params.update.rawOutput: {present: false}
          fields: {id: params.update.toolCallId, output: params.update.content, is_error: *failed}
      usage:
        when: {result.usage: {present: true}}
        fields: {input_tokens: result.usage.inputTokens, output_tokens: result.usage.outputTokens}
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
      - wire: result.usage
        why: &usage Agents report it with the reply, and the stable schema does not have it yet.
        witness: &opencode {capture: opencode.capture}
      - {wire: result.usage.inputTokens, why: *usage, witness: *opencode}
      - {wire: result.usage.outputTokens, why: *usage, witness: *opencode}
