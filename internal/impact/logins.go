package impact

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// loginChanges compares the ways to be let in to a route. The definition does not show which
// of them the caller takes, so the loss of one among several can be avoided. So can that of one which was
// only assumed: specs often come to write down a credential that was always needed.
func loginChanges(before, after []shape.Login) []change {
	if before == nil || after == nil {
		return nil
	}
	lost := refusedBy(after, before)
	at := location{was: before[0].At, now: after[0].At, avoidable: len(lost) < len(before) || before[0].Assumed}

	var k kind
	verb := "may"
	switch {
	case len(lost) > 0:
		k = kind{name: "login removed", breaksWriter: true}
		verb = "must"
	case describeLogins(before) != describeLogins(after):
		k = kind{name: "login added"}
	default:
		return nil
	}
	says := verb + " now come with " + describeLogins(after) + " (was " + describeLogins(before) + ")"
	return []change{{kind: k, location: at, says: says}}
}

// refusedBy picks the logins that are enough for none of the accepted ones.
func refusedBy(accepted, logins []shape.Login) []shape.Login {
	return slices.DeleteFunc(slices.Clone(logins), func(login shape.Login) bool {
		isMet := func(demand shape.Login) bool { return namesMissing(demand.Needs, login.Needs) == nil }
		return slices.ContainsFunc(accepted, isMet)
	})
}

// describeLogins words some logins, as in "a bearer token or header:X-Key".
func describeLogins(logins []shape.Login) string {
	var ways []string
	for _, login := range logins {
		ways = append(ways, cmp.Or(strings.Join(login.Needs, " and "), "no credential"))
	}
	slices.Sort(ways)
	return strings.Join(slices.Compact(ways), " or ")
}
