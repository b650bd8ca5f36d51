binary: evidence
required_flags: [--json, --format, --ledger, -C]
required_subcommands: [pin, verify]
