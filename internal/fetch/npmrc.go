package fetch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// A project's .npmrc may send a package to a registry of its own. To pass over that would pin a stranger's
// package of the same name. To obey it would let a stranger's project choose a host. So the user decides.

// AllowedRegistries is the variable that lists the registries which a project may choose, with commas.
const AllowedRegistries = "EVIDENCE_NPM_REGISTRIES"

// npmSetting is one line of an .npmrc.
type npmSetting struct {
	key, value string
	at         finding.Place
}

// readSettingsFile gives nothing for a file that is not there. A link in a project could lead to a device.
func readSettingsFile(file, name string) ([]byte, error) {
	const largest = 1 << 20
	info, err := os.Stat(file)
	if err != nil {
		return nil, nil
	}
	if info.Mode().IsRegular() && info.Size() <= largest {
		if data, err := os.ReadFile(file); err == nil {
			return data, nil
		}
	}
	return nil, fmt.Errorf("%s cannot be read, and may name the package's registry", name)
}

// parseNPMRC ends a line at a lone CR too, as npm does. A value with one could bring another setting along.
func parseNPMRC(data []byte, name string) []npmSetting {
	text := strings.TrimPrefix(string(doc.WithLF(data)), "\ufeff")
	var settings []npmSetting
	for i, line := range strings.Split(text, "\n") {
		key, value, isSetting := strings.Cut(strings.TrimSpace(line), "=")
		if !isSetting || strings.HasPrefix(key, "#") || strings.HasPrefix(key, ";") {
			continue
		}
		if comment := strings.IndexAny(value, ";#"); comment >= 0 {
			value = value[:comment]
		}
		unquoted := func(text string) string { return strings.Trim(strings.TrimSpace(text), `"'`) }
		at := finding.Place{File: name, Line: i + 1}
		settings = append(settings, npmSetting{key: unquoted(key), value: unquoted(value), at: at})
	}
	return settings
}

// parseYarnRC gives the registries of scopes, as npm would have them.
func parseYarnRC(data []byte, name string) []npmSetting {
	top, _ := doc.Parse(name, data) // Yarn itself would fail on it
	var settings []npmSetting
	for _, scope := range top.Get("npmScopes").Pairs() {
		if server := scope.Value.Entry("npmRegistryServer"); server.Value != nil {
			at := finding.Place{File: name, Line: server.Line}
			settings = append(settings, npmSetting{key: "@" + scope.Key + ":registry", value: server.Value.Str(), at: at})
		}
	}
	return settings
}

func userSettings() []npmSetting {
	data, _ := readSettingsFile(subprocess.UserNPMRC(), "") // npm says so if it cannot
	return parseNPMRC(data, "")
}

var npmVariable = regexp.MustCompile(`\$\{(\w+)\??\}`)

// variablesInUserNPMRC lists the variables that the user's own settings name, as in _authToken=${MY_TOKEN}.
func variablesInUserNPMRC() []string {
	var names []string
	for _, setting := range userSettings() {
		for _, match := range npmVariable.FindAllStringSubmatch(setting.key+setting.value, -1) {
			names = append(names, match[1])
			if strings.Contains(setting.key, "_") { // as in _auth and _password
				secret.Keep(os.Getenv(match[1]))
			}
		}
	}
	return names
}

// projectSettings joins the files in the project and above it. A later setting wins. Outside
// its git repository only those of scopes count, since the others may be for another project.
func (n *npmPackage) projectSettings() ([]npmSetting, error) {
	var settings []npmSetting
	isOutside := false
	for dir, up := n.Root, ""; ; dir, up = filepath.Dir(dir), "../"+up {
		ofNPM, npmErr := readSettingsFile(filepath.Join(dir, ".npmrc"), up+".npmrc")
		ofYarn, yarnErr := readSettingsFile(filepath.Join(dir, ".yarnrc.yml"), up+".yarnrc.yml")
		if err := cmp.Or(npmErr, yarnErr); err != nil && !isOutside {
			return nil, err
		}
		found := append(parseYarnRC(ofYarn, up+".yarnrc.yml"), parseNPMRC(ofNPM, up+".npmrc")...)
		found = slices.DeleteFunc(found, func(s npmSetting) bool { return isOutside && s.key == "registry" })
		if filepath.Join(dir, ".npmrc") != subprocess.UserNPMRC() {
			settings = append(found, settings...)
		}

		if dir == filepath.Dir(dir) {
			return settings, nil
		}
		_, err := os.Stat(filepath.Join(dir, ".git"))
		isOutside = isOutside || err == nil
	}
}

// adoptProjectRegistry gives npm the registry that the project chooses for the package, with the
// project's login for that one. It asks no registry that is neither the user's own nor allowed.
func (n *npmPackage) adoptProjectRegistry(ctx context.Context) error {
	settings, err := n.projectSettings()
	if err != nil {
		return err
	}
	chosen, isChosen := n.registryIn(ctx, settings)
	isSameLine := func(own npmSetting) bool { return own.key == chosen.key && own.value == chosen.value }
	isUsersOwn := npmVariable.MatchString(chosen.value) && slices.ContainsFunc(userSettings(), isSameLine)
	if !isChosen || isUsersOwn || sameRegistry(chosen.value, n.configured(ctx, chosen.key)) {
		return nil
	}
	isChosenOne := func(allowed string) bool { return sameRegistry(chosen.value, allowed) }
	if !slices.ContainsFunc(strings.Split(os.Getenv(AllowedRegistries), ","), isChosenOne) {
		return n.refuseRegistry(ctx, chosen)
	}

	_, location, _ := strings.Cut(strings.TrimRight(chosen.value, "/")+"/", ":")
	var logins strings.Builder
	for _, setting := range settings {
		place, key, _ := strings.Cut(setting.key, "/:")
		isLogin := slices.Contains([]string{"_authToken", "_auth", "username", "_password"}, key)
		if isLogin && strings.HasPrefix(place, "//") && strings.HasPrefix(location, place+"/") {
			logins.WriteString(setting.key + "=" + setting.value + "\n")
		}
	}
	n.options = []string{"--" + chosen.key + "=" + chosen.value}
	return os.WriteFile(filepath.Join(n.dir, ".npmrc"), []byte(logins.String()), 0o600)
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
