// Package address reads the address of a git repository.
//
// An address may come from a stranger's ledger, and its parts end up as
// arguments of ssh. So [Parse] lets through only what is safe there.
package address

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Address is a remote repository, or with Local a folder on this machine.
type Address struct {
	Local string

	Scheme string // https, http or ssh
	Host   string // in lower case, with its port
	Path   string // with a leading slash, except in the user@host:path form
	User   string // the SSH user

	// Login is a credential that was typed in an HTTP address. String leaves it out.
	Login *url.Userinfo
}

// The ways to write a remote address that are not URLs.
var (
	// example.com/owner/repo, which stands for an https URL.
	shorthand = regexp.MustCompile(`^[A-Za-z0-9][\w-]*(\.[\w-]+)*\.[A-Za-z]{2,}/[^/]+/[^/]`)

	// user@host:path, with or without the user. The host needs two characters, so that C:\repo is a local path.
	scpLike = regexp.MustCompile(`^(?:([^@/:]+)@)?([^@/:\\]{2,}):(.*)$`)
)

// What the parts of a remote address may hold. None can start with "-", which a
// program would take for an option, and none can hold a quote.
var (
	hostName = regexp.MustCompile(`^([a-z0-9][a-z0-9._-]*|\[[0-9a-f:.]+\])(:\d+)?$`)
	userName = regexp.MustCompile(`^(\w[\w.-]*)?$`)
	pathText = regexp.MustCompile(`^[\pL\pN_/~][\pL\pN_./~+@=, -]*$`)
)

// dotSteps finds a "." or a ".." among the steps of a path.
var dotSteps = regexp.MustCompile(`(^|/)\.\.?(/|$)`)

// Parse reads a URL, user@host:path, host/owner/repo, or else a local path.
// Its errors never repeat the text, which may hold a credential.
func Parse(text string) (Address, error) {
	switch {
	case text == "":
		return Address{}, errors.New("the address is empty")
	case strings.Contains(text, "://"):
		return parseURL(text)
	case shorthand.MatchString(text):
		return parseURL("https://" + text)
	}

	if parts := scpLike.FindStringSubmatch(text); parts != nil {
		return checkRemote(Address{
			Scheme: "ssh",
			User:   parts[1],
			Host:   strings.ToLower(parts[2]),
			Path:   parts[3],
		})
	}
	return Address{Local: text}, nil
}

func parseURL(text string) (Address, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil:
		return Address{}, errors.New("the address is not a URL")
	case u.Scheme == "file" && u.Path != "":
		return Address{Local: u.Path}, nil
	case u.RawQuery != "" || u.Fragment != "":
		return Address{}, errors.New("a repository's address has no ? or # part")
	}

	a := Address{
		Scheme: u.Scheme,
		Host:   strings.ToLower(u.Host),
		Path:   strings.TrimRight(u.Path, "/"),
	}
	// The "git" of ssh://git@host is no secret. Over HTTP, even a user alone may be a token.
	if _, hasPassword := u.User.Password(); a.Scheme == "ssh" && !hasPassword {
		a.User = u.User.Username()
	} else {
		a.Login = u.User
	}
	return checkRemote(a)
}

// checkRemote returns a remote address only if each of its parts is safe to use.
func checkRemote(a Address) (Address, error) {
	switch {
	case a.Scheme != "https" && a.Scheme != "http" && a.Scheme != "ssh":
		return Address{}, errors.New("only https, http, ssh and local repositories can be pinned")
	case !hostName.MatchString(a.Host) || !userName.MatchString(a.User):
		return Address{}, errors.New("the address has no usable host")
	case !pathText.MatchString(a.Path) || dotSteps.MatchString(a.Path):
		return Address{}, errors.New("the address has no usable path")
	}
	return a, nil
}

// String returns the address as the ledger records it, which is without its login.
func (a Address) String() string {
	if a.Local != "" {
		return a.Local
	}

	// A path that is relative to the SSH user's home needs the user@host:path form.
	if !strings.HasPrefix(a.Path, "/") {
		if a.User == "" {
			return a.Host + ":" + a.Path
		}
		return a.User + "@" + a.Host + ":" + a.Path
	}

	u := url.URL{Scheme: a.Scheme, Host: a.Host, Path: a.Path}
	if a.User != "" {
		u.User = url.User(a.User)
	}
	return u.String()
}

// Repository returns the path with no leading slash and no .git, as in "owner/repo".
func (a Address) Repository() string {
	return strings.TrimSuffix(strings.TrimPrefix(a.Path, "/"), ".git")
}

// Hostname returns the host without its port.
func (a Address) Hostname() string {
	return (&url.URL{Host: a.Host}).Hostname()
}

// loginInURL matches a URL up to its "@". The group is the part that is no
// secret: the scheme, and for SSH the user too.
var loginInURL = regexp.MustCompile(`(?i)(https?://|ssh://[^/\s:@]*:)[^/\s]*@`)

// Redact removes the credentials from any address in a text.
func Redact(text string) string {
	return loginInURL.ReplaceAllString(text, "${1}***@")
}
