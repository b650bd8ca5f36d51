package subprocess

import (
	"cmp"
	"os"
	"path/filepath"
)

// UserNPMRC is the file in which npm finds the user's own settings. It is "" for a user with no home.
func UserNPMRC() string {
	if named := cmp.Or(os.Getenv("NPM_CONFIG_USERCONFIG"), os.Getenv("npm_config_userconfig")); named != "" {
		return named
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".npmrc")
}
