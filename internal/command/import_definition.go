package command

import (
	"bytes"
	"fmt"

	"evidence/internal/doc"
	"evidence/internal/ledger"
	"evidence/internal/project"
)

// importedDefinition claims an adapter's HTTP routes, and binds nothing. It is nil if there are none.
func importedDefinition(recorded ledger.RecordAdapter, snapshot *project.Snapshot) []byte {
	var surfaces bytes.Buffer
	var hasHTTP, hasUnproven bool
	for _, claimed := range recordedRoutes(recorded) {
		route, isHTTP := httpRoute(claimed)
		name := doc.Spell(claimed.Name)
		quoted := doc.Compact(route.String())
		if !isHTTP {
			fmt.Fprintf(&surfaces, "  # %s is not an HTTP route (%s); give it an event_schema to claim it.\n",
				name, quoted)
			continue
		}
		hasHTTP = true

		fmt.Fprintf(&surfaces, "  %s:\n", name)
		if recorded.Discovery != nil && claimed == *recorded.Discovery {
			fmt.Fprintf(&surfaces, "    routes: {models: %s}\n", quoted)
		} else {
			fmt.Fprintf(&surfaces, "    route: %s\n", quoted)
		}
		if claimed.Stream != "" {
			fmt.Fprintf(&surfaces, "    stream: %s\n", doc.Spell(claimed.Stream))
		}
		if !canSettle(snapshot, recorded.Name, route) {
			hasUnproven = true
			fmt.Fprintf(&surfaces, "    exceptions:\n      - route: %s\n        why: %s\n", quoted, whyUnsettled)
		}
	}
	if !hasHTTP {
		return nil
	}

	head := "pin: " + doc.Spell(recorded.Name) + "\n"
	if hasUnproven {
		head += "allow_unproven: true # until each exception below has a witness\n"
	}
	return []byte(doc.EscapeForYAML(head + "surfaces:\n" + surfaces.String()))
}
