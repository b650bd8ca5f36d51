package doc

// The two YAML paths, for tests that hold them to the same tree.
var (
	ParseQuickly = parseQuickly
	ParseYAML    = parseYAML
)
