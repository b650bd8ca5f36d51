// Package evidence holds those of the project's own files that the tool gives out.
package evidence

import "embed"

// Runtime has the source of the package eventmap, and its licence, for `evidence runtime go`.
//
//go:embed eventmap/*.go LICENSE
var Runtime embed.FS

// RulesPage is the manual's page of rules, whose paragraphs are their help in SARIF.
//
//go:embed docs/rules.md
var RulesPage string
