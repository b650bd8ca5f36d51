# One run with no terminal, as JSON Lines.
adapter: codex
binary: codex
install: {method: npm, spec: "@openai/codex@latest"}
auth: {secret_env: OPENAI_API_KEY}
help_command: [codex, exec, --help]
required_subcommands: [exec]
required_flags: [--json, --model, --sandbox, --cd, --output-schema]
