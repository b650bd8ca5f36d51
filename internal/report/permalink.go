package report

import (
	"net/url"
	"strconv"
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// linkForm is how a host spells the address of a line: REPOSITORY view COMMIT/PATH # anchor LINE.
type linkForm struct {
	view   string
	anchor string
}

func linkFormOf(repository address.Address) (linkForm, bool) {
	_, isGitHub := hub.For(repository)
	switch {
	case isGitHub:
		return linkForm{view: "/blob/", anchor: "L"}, true
	case strings.HasPrefix(repository.Host, "gitlab."):
		return linkForm{view: "/-/blob/", anchor: "L"}, true
	case repository.Host == "codeberg.org":
		return linkForm{view: "/src/commit/", anchor: "L"}, true
	case repository.Host == "bitbucket.org":
		return linkForm{view: "/src/", anchor: "lines-"}, true
	}
	return linkForm{}, false
}

// Permalink is the address of a file or a line at the pinned commit, or "" where the host's form is not known.
func Permalink(pin *ledger.Pin, at finding.Place) string {
	repository, err := address.Parse(pin.Git)
	if err != nil || repository.Local != "" {
		return ""
	}
	if repository.Scheme == "ssh" {
		repository.Scheme = "https"
		repository.Host = repository.Hostname() // without the port of ssh
	}
	form, known := linkFormOf(repository)
	if !known {
		return ""
	}

	link := url.URL{
		Scheme: repository.Scheme,
		Host:   repository.Host,
		Path:   "/" + repository.Repository() + form.view + pin.Commit + "/" + at.File,
	}
	if at.Line == 0 {
		return link.String()
	}
	link.Fragment = form.anchor + strconv.Itoa(at.Line)
	if strings.HasSuffix(at.File, ".md") || strings.HasSuffix(at.File, ".mdx") {
		link.RawQuery = "plain=1" // a rendered page has no line anchors
	}
	return link.String()
}

// A bracket in an address would end its link, and a bar its table's cell.
var addressEscapes = strings.NewReplacer("(", "%28", ")", "%29", "|", "%7C")

// CodeLink is [Code] that links to an address, if there is one.
func CodeLink(text, address string) string {
	if address == "" {
		return Code(text)
	}
	return "[" + Code(text) + "](" + addressEscapes.Replace(address) + ")"
}
