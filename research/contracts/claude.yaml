# What it takes to get the stream that the claude-code adapter reads.
adapter: claude
binary: claude
install: {method: npm, spec: "@anthropic-ai/claude-code@latest"}
auth: {secret_env: ANTHROPIC_API_KEY}
required_flags: [--print, --output-format, --verbose, --include-partial-messages, --model, --resume]
