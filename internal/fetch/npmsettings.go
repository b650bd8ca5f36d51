package fetch

import (
	"cmp"
	"encoding/json"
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
		at := finding.Place{File: name, Line: i + 1}
		settings = append(settings, npmSetting{key: iniText(key), value: iniText(value), at: at})
	}
	return settings
}

var (
	iniQuoted        = regexp.MustCompile(`^(".*"|'.*')$`)
	iniBeforeComment = regexp.MustCompile(`^(\\.|[^;#])*`)
	iniEscape        = regexp.MustCompile(`\\([\\;#])`)
)

// iniText reads a key or a value. A ; or a # starts a comment, unless it is in quotes or after a backslash.
func iniText(written string) string {
	written = strings.TrimSpace(written)
	if !iniQuoted.MatchString(written) {
		text := iniEscape.ReplaceAllString(iniBeforeComment.FindString(written), "$1")
		return strings.Trim(strings.TrimSpace(text), `"'`) // a comment may have followed the quotes
	}
	var text string
	if err := json.Unmarshal([]byte(written), &text); err != nil {
		return written[1 : len(written)-1]
	}
	return text
}

// parseYarnRC gives the registries of scopes, as npm would have them.
func parseYarnRC(data []byte, name string) []npmSetting {
	top, _ := doc.Parse(name, data) // Yarn itself would fail on it
	var settings []npmSetting
	for _, scope := range top.Get("npmScopes").Pairs() {
		if server := scope.Value.Entry("npmRegistryServer"); server.Value != nil {
			settings = append(settings, npmSetting{
				key:   "@" + scope.Key + ":registry",
				value: server.Value.Str(),
				at:    finding.Place{File: name, Line: server.Line},
			})
		}
	}
	return settings
}

func readUserSettings() []npmSetting {
	data, _ := readSettingsFile(subprocess.UserNPMRC(), "") // npm says so if it cannot
	return parseNPMRC(data, "")
}

var npmVariable = regexp.MustCompile(`\$\{(\w+)\??\}`)

// variablesIn lists the variables that some settings name, as in _authToken=${MY_TOKEN}.
// Those of a login are masked in all output from here on.
func variablesIn(settings []npmSetting) []string {
	var names []string
	for _, setting := range settings {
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
func projectSettings(root string) ([]npmSetting, error) {
	var settings []npmSetting
	isOutside := false
	fromRoot := "" // the way to dir, for messages
	for dir := root; ; dir = filepath.Dir(dir) {
		found, err := settingsIn(dir, fromRoot)
		if err != nil && !isOutside {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(s npmSetting) bool { return isOutside && s.key == "registry" })
		if filepath.Join(dir, ".npmrc") != subprocess.UserNPMRC() {
			settings = append(found, settings...)
		}

		if dir == filepath.Dir(dir) {
			return settings, nil
		}
		_, err = os.Stat(filepath.Join(dir, ".git"))
		isOutside = isOutside || err == nil
		fromRoot += "../"
	}
}

// settingsIn reads one folder's files, Yarn's first. If one cannot be read, the other's settings come with the error.
func settingsIn(dir, fromRoot string) ([]npmSetting, error) {
	ofNPM, npmErr := readSettingsFile(filepath.Join(dir, ".npmrc"), fromRoot+".npmrc")
	ofYarn, yarnErr := readSettingsFile(filepath.Join(dir, ".yarnrc.yml"), fromRoot+".yarnrc.yml")
	settings := append(parseYarnRC(ofYarn, fromRoot+".yarnrc.yml"), parseNPMRC(ofNPM, fromRoot+".npmrc")...)
	return settings, cmp.Or(npmErr, yarnErr)
}
