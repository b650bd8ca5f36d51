# Google's Gemini API, as a client. The shapes are its protos, as Google publishes them on npm.
own_pins: [gemini-sdk]
surfaces:
  # The SDK calls v1 unless it is told otherwise, and writes the same JSON for both versions.
  # The published protos of v1 have no tools and no thoughts yet, so those of v1beta stand in.
  generate: &generate
    route: POST /v1/models/{model}:streamGenerateContent
    routes:
      models: GET /v1/models
    request_schema: &beta POST /v1beta/models/{model}:streamGenerateContent
    event_schema: *beta
    stream: sse
    run_id: responseId
    request:
      set: {"query:alt": sse}
      fields:
        model_ref: path:model
        input: contents
        reasoning: generationConfig.thinkingConfig
        output_schema: generationConfig.responseJsonSchema
        tools: tools
        generation.max_output_tokens: generationConfig.maxOutputTokens
        generation.temperature: generationConfig.temperature
        generation.top_p: generationConfig.topP
    events:
      reasoning_delta:
        when: {candidates.0.content.parts.*.thought: true, candidates.0.content.parts.*.text: {not: ["", null]}}
        fields: {text: candidates.0.content.parts.*.text}
      output_delta:
        when: {candidates.0.content.parts.*.thought: {not: true}, candidates.0.content.parts.*.text: {not: ["", null]}}
        fields: {text: candidates.0.content.parts.*.text}
      tool_call:
        when: {candidates.0.content.parts.*.functionCall: {present: true}}
        fields:
          id: candidates.0.content.parts.*.functionCall.id
          name: candidates.0.content.parts.*.functionCall.name
          arguments: candidates.0.content.parts.*.functionCall.args
      # Any frame may have the counts so far.
      usage:
        fields: {input_tokens: usageMetadata.promptTokenCount, output_tokens: usageMetadata.candidatesTokenCount}
        merge: true
      failed:
        fields: {code: promptFeedback.blockReason}
      completed:
        when: {candidates.0.finishReason: {not: [FINISH_REASON_UNSPECIFIED, null]}}
        fields: {finish_reason: candidates.0.finishReason}
    exceptions:
      - wire: query:alt
        why: Without it the reply is a JSON array. It belongs to Google's gateway, so no proto has it.
        witness:
          file: gemini-sdk:dist/index.mjs
          quote: "ToMldev(this.apiClient, params); path = formatMap('{model}:streamGenerateContent?alt=sse'"

  beta:
    <<: *generate
    route: *beta
    routes:
      models: GET /v1beta/models
