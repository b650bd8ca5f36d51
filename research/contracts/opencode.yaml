# One run with no terminal, as JSON events.
adapter: opencode
binary: opencode
install: {method: npm, spec: "opencode-ai@latest"}
auth: {secret_env: OPENCODE_API_KEY}
help_command: [opencode, run, --help]
required_subcommands: [run]
required_flags: [--format, --model, --session]
