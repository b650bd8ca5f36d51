// Package schemas holds JSON Schemas of the files that people write, for their editors.
// The tool does not check files against them: its parsers do, and a test keeps the two alike.
package schemas

import _ "embed"

// Ledger is the schema of research/evidence.json.
//
//go:embed ledger.schema.json
var Ledger []byte

// Definition is the schema of an adapter's definition, in research/adapters.
//
//go:embed definition.schema.json
var Definition []byte

// Contract is the schema of a CLI's requirements, in research/contracts.
//
//go:embed contract.schema.json
var Contract []byte

// Baseline is the schema of research/baseline.json.
//
//go:embed baseline.schema.json
var Baseline []byte
