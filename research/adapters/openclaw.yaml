# OpenClaw, as a client.
surfaces:
  # The Gateway's WebSocket: chat.send, and the chat events that answer it.
  gateway:
    stream: json
    request_schema:
      .: protocol.schema.json#/definitions/RequestFrame
      params: protocol.schema.json#/definitions/ChatSendParams
    event_schema:
      .: protocol.schema.json#/definitions/EventFrame
      payload: protocol.schema.json#/definitions/ChatEvent
    run_id: payload.runId
    request:
      set: {type: req, method: chat.send}
      fields:
        idempotency_key: {wire: [params.idempotencyKey, id]}
        model_ref: {wire: params.agentId, strip_prefix: openclaw/}
        context_ref: params.sessionKey
        input: params.message
        reasoning: params.thinking
    events:
      output_delta:
        when: {type: event, event: chat, payload.state: delta}
        fields: {text: payload.deltaText}
      completed:
        when: {type: event, event: chat, payload.state: final}
        fields: {finish_reason: payload.stopReason}
      cancelled:
        when: {type: event, event: chat, payload.state: aborted}
        fields: {reason: payload.stopReason}
      failed:
        when: {type: event, event: chat, payload.state: error}
        fields: {code: payload.errorKind, detail: payload.errorMessage}
    exceptions:
      - wire: method
        value: chat.send
        why: A frame's method is any string; the schema's table of methods has this one.
        witness: {file: protocol.schema.json, quote: '"chat.send":'}
      - wire: event
        value: chat
        why: A frame's event is any string, and only the protocol guide lists the names.
        witness: {file: "openclaw-docs:docs/gateway/protocol.md", under: Common event families, quote: "- `chat`:"}
