// Package schemas holds JSON Schemas of the files that people write, for their editors.
package schemas

import _ "embed"

// The schemas.
var (
	//go:embed ledger.schema.json
	Ledger []byte
	//go:embed definition.schema.json
	Definition []byte
	//go:embed contract.schema.json
	Contract []byte
)
