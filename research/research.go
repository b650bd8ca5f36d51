// Package research holds the project's own record as data, so that `evidence add` can copy adapters from it.
package research

import "embed"

// Files is this folder's ledger, definitions and captures.
//
//go:embed evidence.json adapters captures
var Files embed.FS
