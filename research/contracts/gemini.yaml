# One run with no terminal, as a stream.
adapter: gemini
binary: gemini
install: {method: npm, spec: "@google/gemini-cli@latest"}
auth: {secret_env: GEMINI_API_KEY}
required_flags: [--prompt, --model, --output-format, --approval-mode]
