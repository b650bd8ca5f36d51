package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/web"
	"evidence/internal/subprocess"
)

// runGit runs the user's git outside any repository, so that only their own and
// the system's configuration count: a project's files may be a stranger's. It
// never lets git prompt. The variables are passed on besides the usual.
func runGit(ctx context.Context, variables []string, input string, args ...string) (string, error) {
	dir, err := os.MkdirTemp("", "evidence-git-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, web.Timeout())
	defer cancel()

	cmd := subprocess.Command(ctx, slices.Concat(subprocess.Git, variables), "git", args...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(cmd.Env,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(dir),
		"GIT_TERMINAL_PROMPT=0",
		"GIT_ASKPASS=",
		"GCM_INTERACTIVE=never",
	)
	output, err := cmd.Output()
	return string(output), err
}

// Config is the part of the user's git configuration that says how to reach a host.
type Config struct {
	insteadOf map[string]string   // for each prefix of an address, what replaces it
	lists     map[string][]string // each value of the other settings, by their keys as git prints them
}

// configKeys matches the settings that a Config holds.
const configKeys = `^(url\..*\.insteadof|http\.(.*\.)?(proxy|sslcainfo|extraheader)` +
	`|core\.sshcommand|credential\.(.*\.)?helper)$`

// LoadConfig asks git. With no git, or no such settings, the result is empty.
func LoadConfig(ctx context.Context) *Config {
	config := &Config{insteadOf: map[string]string{}, lists: map[string][]string{}}
	output, _ := runGit(ctx, nil, "", "config", "--null", "--get-regexp", configKeys)
	for setting := range strings.SplitSeq(output, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		if section, ok := strings.CutSuffix(key, ".insteadof"); ok {
			config.insteadOf[value] = strings.TrimPrefix(section, "url.")
		} else {
			config.lists[key] = append(config.lists[key], value)
		}
	}
	return config
}

// Rewrite applies the longest url.*.insteadOf that matches an address. On an
// error it returns the address as it was.
//
// A login stays with the host that it was written for. Take this setting:
//
//	[url "https://me:secret@example.com"]
//		insteadOf = https://example.com
//
// It also matches https://example.com.other.test/repo, and git itself would send
// the secret there. Here that address is rewritten without the login.
func (c *Config) Rewrite(original address.Address) (address.Address, error) {
	text := original.String()
	prefix, ok := c.longestInsteadOf(text)
	if !ok {
		return original, nil
	}
	replacement := c.insteadOf[prefix]
	rewritten, err := address.Parse(replacement + text[len(prefix):])
	if err != nil {
		return original, fmt.Errorf("after url.*.insteadOf, %w", err)
	}

	own, err := url.Parse(replacement)
	if err != nil || !strings.EqualFold(own.Host, rewritten.Host) {
		rewritten.Login = nil
	}
	sameHost := rewritten.Host == original.Host && rewritten.Scheme == original.Scheme
	if sameHost && rewritten.Login == nil {
		rewritten.Login = original.Login
	}
	return rewritten, nil
}

func (c *Config) longestInsteadOf(text string) (longest string, found bool) {
	for prefix := range c.insteadOf {
		if strings.HasPrefix(text, prefix) && len(prefix) > len(longest) {
			longest = prefix
			found = true
		}
	}
	return longest, found
}

// last is the value that counts, of a setting that takes only one.
func (c *Config) last(key string) (value string, isSet bool) {
	values := c.lists[key]
	if values == nil {
		return "", false
	}
	return values[len(values)-1], true
}

// sshCommand returns the shell command that the user has set in place of ssh, if any.
func (c *Config) sshCommand() string {
	configured, _ := c.last("core.sshcommand")
	return cmp.Or(os.Getenv("GIT_SSH_COMMAND"), configured)
}

// httpSetting finds the most specific http.* setting that covers an address. For
// https://example.com/a/b and "proxy" it tries these, each URL also with a final slash:
//
//	http.https://example.com/a/b.proxy
//	http.https://example.com/a.proxy
//	http.https://example.com.proxy
//	http.proxy
func (c *Config) httpSetting(repository address.Address, key string) (string, bool) {
	for _, scoped := range scopedKeys(repository.String(), key) {
		if value, ok := c.last(scoped); ok {
			return value, true
		}
	}
	return c.last("http." + key)
}

// scopedKeys lists the keys of a setting whose URLs cover an address, the most specific first.
func scopedKeys(scope, key string) (keys []string) {
	const slashesAfterScheme = 2
	for strings.Count(scope, "/") >= slashesAfterScheme {
		keys = append(keys, "http."+scope+"."+key, "http."+scope+"/."+key)
		scope = scope[:strings.LastIndexByte(scope, '/')]
	}
	return keys
}

// httpClient returns a client with the proxy, the certificates and the headers that git would use for an address.
func (c *Config) httpClient(repository address.Address, isTyped bool) (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	proxyFor := c.proxies(repository).ProxyFunc()
	transport.Proxy = func(req *http.Request) (*url.URL, error) { return proxyFor(req.URL) }

	configured, _ := c.httpSetting(repository, "sslcainfo")
	caFile := cmp.Or(os.Getenv("GIT_SSL_CAINFO"), configured)
	if caFile != "" && repository.Scheme == "https" {
		roots, err := loadCertificates(caFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	withHeaders := headerTransport{config: c, next: transport}
	if isTyped {
		withHeaders.typedHost = repository.Scheme + "://" + repository.Host
	}
	return web.NewClient(withHeaders), nil
}

// proxies takes git's http.proxy first, then HTTP_PROXY or HTTPS_PROXY, and then
// ALL_PROXY. An http.proxy that is set but empty turns proxies off.
func (c *Config) proxies(repository address.Address) *httpproxy.Config {
	proxies := httpproxy.FromEnvironment()
	if proxy, ok := c.httpSetting(repository, "proxy"); ok {
		proxies.HTTPProxy = proxy
		proxies.HTTPSProxy = proxy
		return proxies
	}
	forAll := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	proxies.HTTPProxy = cmp.Or(proxies.HTTPProxy, forAll)
	proxies.HTTPSProxy = cmp.Or(proxies.HTTPSProxy, forAll)
	return proxies
}

func loadCertificates(file string) (*x509.CertPool, error) {
	if below, isInHome := strings.CutPrefix(file, "~/"); isInHome {
		home, _ := os.UserHomeDir() // without one, the file is not found
		file = filepath.Join(home, below)
	}
	pem, err := os.ReadFile(file)
	roots := x509.NewCertPool()
	if err != nil || !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("git's sslCAInfo file %s holds no certificate that can be read", file)
	}
	return roots, nil
}
