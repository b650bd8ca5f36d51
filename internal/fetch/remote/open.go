package remote

import (
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
)

// Options say how a host may be reached.
type Options struct {
	// Config is needed for any repository that is not on this machine.
	Config *Config

	// Typed says that the user gave the address. One from a ledger may be
	// anyone's, and is trusted with fewer credentials.
	Typed bool

	// NoAPI keeps to git's own protocol even on GitHub.
	NoAPI bool
}

// Open prepares to talk to a host. It sends nothing yet.
func Open(repository address.Address, options Options) (Remote, error) {
	if repository.Local != "" {
		return OpenLocal(repository.Local)
	}
	if repository.Scheme == "ssh" {
		return &smart{transport: sshTransport{address: repository, command: options.Config.sshCommand()}}, nil
	}
	return openHTTP(repository, options)
}

// openHTTP uses git's protocol, and for a repository on GitHub keeps the API in reserve.
func openHTTP(repository address.Address, options Options) (Remote, error) {
	client, err := options.Config.httpClient(repository, options.Typed)
	if err != nil {
		return nil, err
	}
	transport := newHTTPTransport(client, repository, options)

	site, isGitHub := hub.For(repository)
	owner, name, _ := strings.Cut(repository.Repository(), "/")
	isOwnerAndName := name != "" && !strings.Contains(name, "/")
	if options.NoAPI || !isGitHub || !isOwnerAndName {
		return &smart{transport: transport}, nil
	}

	openAPI := func() Remote {
		// A login that git transport has found by now serves the API too, if it is for this same host.
		password, _ := transport.address.Login.Password()
		if password != "" && transport.address.Host == repository.Host {
			site.Token = password
		}
		return newGitHub(site, client, owner, name)
	}
	return &fallback{
		git:     &smart{transport: transport, refuseCostly: true},
		openAPI: openAPI,
	}, nil
}
