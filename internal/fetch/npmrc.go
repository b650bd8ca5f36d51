package fetch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// A project's .npmrc may send a package to a registry of its own. To pass over that would pin a stranger's
// package of the same name. To obey it would let a stranger's project choose a host. So the user decides.

// AllowedRegistries is the variable that lists the registries which a project may choose, with commas.
const AllowedRegistries = "EVIDENCE_NPM_REGISTRIES"

// adoptProjectRegistry gives npm the registry that the project chooses for the package, with the
// project's login for that one. It asks no registry that is neither the user's own nor allowed.
func (n *npmPackage) adoptProjectRegistry(ctx context.Context) error {
	settings, err := projectSettings(n.Root)
	if err != nil {
		return err
	}
	chosen, isChosen := n.registryIn(ctx, settings)
	isSameLine := func(own npmSetting) bool { return own.key == chosen.key && own.value == chosen.value }
	isUsersOwn := npmVariable.MatchString(chosen.value) && slices.ContainsFunc(n.userSettings, isSameLine)
	if !isChosen || isUsersOwn || sameRegistry(chosen.value, n.configured(ctx, chosen.key)) {
		return nil
	}
	isChosenOne := func(allowed string) bool { return sameRegistry(chosen.value, allowed) }
	if !slices.ContainsFunc(strings.Split(os.Getenv(AllowedRegistries), ","), isChosenOne) {
		return n.refuseRegistry(ctx, chosen)
	}

	n.options = []string{"--" + chosen.key + "=" + chosen.value}
	return os.WriteFile(filepath.Join(n.dir, ".npmrc"), loginsFor(chosen.value, settings), 0o600)
}

// loginsFor gives the lines of an .npmrc that log in to a registry. Such a line starts with the
// address, or a folder above it, without the scheme. For https://example.com/npm these two count:
//
//	//example.com/npm/:_authToken=...
//	//example.com/:username=...
func loginsFor(registry string, settings []npmSetting) []byte {
	_, location, _ := strings.Cut(strings.TrimRight(registry, "/")+"/", ":")
	var lines []byte
	for _, setting := range settings {
		place, key, _ := strings.Cut(setting.key, "/:")
		isLogin := slices.Contains([]string{"_authToken", "_auth", "username", "_password"}, key)
		if isLogin && strings.HasPrefix(place, "//") && strings.HasPrefix(location, place+"/") {
			lines = append(lines, setting.key+"="+doc.Compact(setting.value)+"\n"...)
		}
	}
	return lines
}

// registryIn finds the project's setting that decides where the package comes from.
func (n *npmPackage) registryIn(ctx context.Context, settings []npmSetting) (npmSetting, bool) {
	last := func(key string) (npmSetting, bool) {
		for _, setting := range slices.Backward(settings) {
			if setting.key == key {
				return setting, true
			}
		}
		return npmSetting{}, false
	}
	general, hasGeneral := last("registry")
	scope, _, isScoped := strings.Cut(n.pin.NPM, "/")
	if !isScoped {
		return general, hasGeneral
	}
	if scoped, ok := last(scope + ":registry"); ok {
		return scoped, true
	}
	return general, hasGeneral && n.configured(ctx, scope+":registry") == ""
}

// refuseRegistry refuses the registry of a scope. One for all packages is most often a mirror,
// so the user's own stands in for it, with a warning unless it is npm's default.
func (n *npmPackage) refuseRegistry(ctx context.Context, chosen npmSetting) error {
	const hint = "if you trust that registry, set the same in your own .npmrc, or its address in " + AllowedRegistries
	// The address is not repeated, since it may hold a login.
	conflict := "this line takes " + n.pin.NPM + " from another registry than your own npm does"
	if chosen.key != "registry" {
		return pinFinding(n.pin, finding.CheckIncomplete, "could not check %s: %s", n.pin.Name, conflict).
			In(chosen.at).
			Fix(hint)
	}
	if !sameRegistry(chosen.value, n.defaultRegistry(ctx)) {
		warning := pinFinding(n.pin, finding.OriginUnchecked, "%s; the pin is your registry's package", conflict)
		n.warnings = finding.List{warning.In(chosen.at).Rated(finding.Warning).Fix(hint)}
	}
	return nil
}

func sameRegistry(a, b string) bool {
	tidy := func(text string) string { return strings.TrimRight(strings.TrimSpace(text), "/") }
	return tidy(a) != "" && tidy(a) == tidy(b)
}
