package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
	"evidence/internal/subprocess"
)

// git runs the user's git outside any repository, so that only their own and
// the system's configuration count: a project's files may be a stranger's.
func git(ctx context.Context, input string, args ...string) (string, error) {
	dir, err := os.MkdirTemp("", "evidence-git-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, web.Timeout())
	defer cancel()
	cmd := subprocess.Command(ctx, subprocess.Git, "git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = append(cmd.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never")
	out, err := cmd.Output()
	return string(out), err
}

// Config is the part of the user's git configuration that says how to reach a host.
type Config struct {
	insteadOf map[string]string // prefix → replacement
	values    map[string]string
}

// LoadConfig asks git. With no git, or no such settings, the result is empty.
func LoadConfig(ctx context.Context) *Config {
	c := &Config{map[string]string{}, map[string]string{}}
	out, _ := git(ctx, "", "config", "--null", "--get-regexp", `^(url\..*\.insteadof|http\.(.*\.)?(proxy|sslcainfo)|core\.sshcommand)$`)
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		if base, ok := strings.CutSuffix(key, ".insteadof"); ok {
			c.insteadOf[value] = strings.TrimPrefix(base, "url.")
		} else {
			c.values[key] = value
		}
	}
	return c
}

// Rewrite applies the longest matching url.*.insteadOf.
func (c *Config) Rewrite(a address.Address) (address.Address, error) {
	text, longest := a.String(), ""
	for prefix := range c.insteadOf {
		if strings.HasPrefix(text, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	if longest == "" {
		return a, nil
	}
	base := c.insteadOf[longest]
	rewritten, err := address.Parse(base + text[len(longest):])
	if err != nil {
		return a, fmt.Errorf("after url.*.insteadOf, %w", err)
	}
	// A prefix with no final slash also matches a longer host's name.
	if own, err := url.Parse(base); err != nil || !strings.EqualFold(own.Host, rewritten.Host) {
		rewritten.Login = nil
	}
	if rewritten.Login == nil && rewritten.Host == a.Host && rewritten.Scheme == a.Scheme {
		rewritten.Login = a.Login
	}
	return rewritten, nil
}

// httpValue is http.KEY, or the http.URL.KEY with the longest URL that covers the address.
func (c *Config) httpValue(a address.Address, key string) (string, bool) {
	for scope := a.String(); strings.Count(scope, "/") >= 2; scope = scope[:strings.LastIndexByte(scope, '/')] {
		for _, name := range []string{scope, scope + "/"} {
			if value, ok := c.values["http."+name+"."+key]; ok {
				return value, true
			}
		}
	}
	value, ok := c.values["http."+key]
	return value, ok
}

func (c *Config) client(a address.Address) (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	proxies := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	proxies.HTTPProxy, proxies.HTTPSProxy = cmp.Or(proxies.HTTPProxy, all), cmp.Or(proxies.HTTPSProxy, all)
	if proxy, ok := c.httpValue(a, "proxy"); ok {
		proxies.HTTPProxy, proxies.HTTPSProxy = proxy, proxy
	}
	choose := proxies.ProxyFunc()
	transport.Proxy = func(req *http.Request) (*url.URL, error) { return choose(req.URL) }
	configured, _ := c.httpValue(a, "sslcainfo")
	if file := cmp.Or(os.Getenv("GIT_SSL_CAINFO"), configured); file != "" && a.Scheme == "https" {
		pem, err := os.ReadFile(file)
		roots := x509.NewCertPool()
		if err != nil || !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("git's sslCAInfo file %s holds no certificate that can be read", file)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return web.NewClient(transport), nil
}

// helperLogin asks `git credential fill`. For an address that the user did not
// type, it refuses a helper that gives the same secret to any host, since a
// ledger can name any host.
func helperLogin(ctx context.Context, a address.Address, typed bool) (*url.Userinfo, error) {
	fill := func(host string) (user, password string) {
		out, _ := git(ctx, fmt.Sprintf("protocol=%s\nhost=%s\npath=%s\n\n", a.Scheme, host, strings.TrimPrefix((&url.URL{Path: a.Path}).EscapedPath(), "/")), "credential", "fill") // it fails when no helper knows the host
		for line := range strings.Lines(out) {
			switch key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "="); key {
			case "username":
				user = value
			case "password":
				password = secret.Keep(value)
			}
		}
		return user, password
	}
	user, password := fill(a.Host)
	if password == "" {
		return nil, nil
	}
	if !typed {
		if _, forAnyone := fill("no-such-host.invalid"); forAnyone == password {
			return nil, errors.New("it needs a login, and your credential helper gives the same one to every host; set it as credential.URL.helper for this host")
		}
	}
	return url.UserPassword(user, password), nil
}
