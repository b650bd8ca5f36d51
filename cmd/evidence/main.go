// Command evidence checks adapters against the upstream files that they claim to follow.
package main

import (
	"os"

	"evidence/internal/cli"
)

func main() { os.Exit(cli.Main()) }
