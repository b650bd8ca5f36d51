package clihelp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"evidence/internal/subprocess"
)

const installLimit = 10 * time.Minute

// installer returns the command that installs a package below a prefix, with its programs in prefix/bin.
type installer func(prefix, spec string) invocation

// installers are the only install methods that are ever run.
var installers = map[string]installer{
	"npm":  npmInstall,
	"pipx": pipxInstall,
}

func npmInstall(prefix, spec string) invocation {
	if runtime.GOOS == "windows" { // where npm puts programs in the prefix itself
		prefix = filepath.Join(prefix, "bin")
	}
	return invocation{
		words:   []string{"npm", "install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", "--", spec},
		limit:   installLimit,
		inherit: slices.Concat(subprocess.Network, []string{"NPM_CONFIG_*"}),
		env:     npmUserConfig(),
	}
}

// npmUserConfig points npm at the user's own settings. It then finds their
// registry, while install scripts still get the scratch home.
func npmUserConfig() []string {
	file := subprocess.UserNPMRC()
	if file == "" {
		return nil
	}
	return []string{"NPM_CONFIG_USERCONFIG=" + file}
}

func pipxInstall(prefix, spec string) invocation {
	return invocation{
		words:   []string{"pipx", "install", spec},
		limit:   installLimit,
		inherit: slices.Concat(subprocess.Network, []string{"PIP_*", "REQUESTS_CA_BUNDLE"}),
		env: []string{
			"PIPX_HOME=" + filepath.Join(prefix, "pipx"),
			"PIPX_BIN_DIR=" + filepath.Join(prefix, "bin"),
			"PIPX_MAN_DIR=" + filepath.Join(prefix, "man"),
		},
	}
}

// install puts the program into the sandbox. It does nothing for a method that is not
// one of the installers, and the program is then looked for on PATH.
func (s *sandbox) install(ctx context.Context, how Install) error {
	command, known := installers[how.Method]
	if !known {
		return nil
	}

	prefix := filepath.Join(s.dir, "prefix")
	r, err := s.run(ctx, command(prefix, how.Spec))
	if err == nil && r.exitCode != 0 {
		err = errors.New(r.summary())
	}
	if err != nil {
		return fmt.Errorf("%s could not install %s: %w", how.Method, how.Spec, err)
	}
	s.bin = filepath.Join(prefix, "bin")
	return nil
}
