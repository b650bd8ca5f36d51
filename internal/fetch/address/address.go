// Package address reads the address of a git repository.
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

var (
	shorthand = regexp.MustCompile(`^[A-Za-z0-9][\w-]*(\.[\w-]+)*\.[A-Za-z]{2,}/[^/]+/[^/]`)
	scpLike   = regexp.MustCompile(`^(?:([^@/:]+)@)?([^@/:\\]{2,}):(.*)$`)
	hostName  = regexp.MustCompile(`^([a-z0-9][a-z0-9._-]*|\[[0-9a-f:.]+\])(:\d+)?$`)
	userName  = regexp.MustCompile(`^(\w[\w.-]*)?$`)
	pathText  = regexp.MustCompile(`^[\pL\pN_/~][\pL\pN_./~+@=, -]*$`)
	dotSteps  = regexp.MustCompile(`(^|/)\.\.?(/|$)`)
)

// Parse reads a URL, user@host:path, host/owner/repo, or else a local path.
// Its errors never repeat the text, which may hold a credential.
func Parse(text string) (Address, error) {
	var a Address
	switch m := scpLike.FindStringSubmatch(text); {
	case strings.Contains(text, "://") || shorthand.MatchString(text):
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		u, err := url.Parse(text)
		switch {
		case err != nil:
			return a, errors.New("the address is not a URL")
		case u.Scheme == "file" && u.Path != "":
			return Address{Local: u.Path}, nil
		case u.RawQuery != "" || u.Fragment != "":
			return a, errors.New("a repository's address has no ? or # part")
		}
		a = Address{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: strings.TrimRight(u.Path, "/"), Login: u.User}
		if _, hasPassword := u.User.Password(); a.Scheme == "ssh" && !hasPassword {
			a.User, a.Login = u.User.Username(), nil
		}
	case m != nil:
		a = Address{Scheme: "ssh", User: m[1], Host: strings.ToLower(m[2]), Path: m[3]}
	case text == "":
		return a, errors.New("the address is empty")
	default:
		return Address{Local: text}, nil
	}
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

// String is the address as the ledger records it.
func (a Address) String() string {
	if a.Local != "" {
		return a.Local
	}
	u := url.URL{Scheme: a.Scheme, Host: a.Host, Path: a.Path}
	if a.User != "" {
		u.User = url.User(a.User)
	}
	if !strings.HasPrefix(a.Path, "/") {
		return strings.TrimPrefix(a.User+"@", "@") + a.Host + ":" + a.Path
	}
	return u.String()
}

// Repository is the path with no leading slash and no .git, as in "owner/repo".
func (a Address) Repository() string {
	return strings.TrimSuffix(strings.TrimPrefix(a.Path, "/"), ".git")
}

// Hostname is the host without its port.
func (a Address) Hostname() string { return (&url.URL{Host: a.Host}).Hostname() }

var logins = regexp.MustCompile(`(?i)(https?://|ssh://[^/\s:@]*:)[^/\s]*@`)

// Redact removes the credentials from any address in a text.
func Redact(text string) string { return logins.ReplaceAllString(text, "${1}***@") }
