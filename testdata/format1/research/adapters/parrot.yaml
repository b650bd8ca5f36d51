surfaces:
  say:
    route: POST /v1/say
    stream: sse
    request:
      set: {volume: quiet}
      fields: {model_ref: bird, input: prompt}
    events:
      output_delta:
        when: {type: word}
        fields: {text: text}
      completed:
        when: {type: done}
        fields: {finish_reason: reason}
      failed:
        when: {error: {present: true}}
        fields: {detail: error}
    exceptions:
      - wire: error
        why: The schema has no frame for a failure, and the guide shows one.
        witness: {file: docs/guide.md, under: Errors, quote: '{"error": "text"}'}
