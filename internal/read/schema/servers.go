package schema

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
)

// maxServerURLs is how many of a server's URLs are carried on to its next
// variable, since each variable multiplies them.
const maxServerURLs = 20

// origin matches what comes before the path in a server's URL. The scheme may be
// left out, with or without its slashes.
var origin = regexp.MustCompile(`^([^/]*:)?//[^/]*|^[^/]+`)

// basePaths lists what may come before an operation's path: /v1 for the server
// https://example.com/v1/.
//
// An operation, its path item and the document can each list servers, and the
// innermost list replaces the others. So those within the document are given from
// the inside out. If none has servers, the one base path is empty.
func basePaths(top cursor, within ...*doc.Node) []string {
	if isSwagger(top) {
		return []string{swaggerBasePath(top)}
	}
	for _, owner := range append(within, top.Value) {
		var bases []string
		for _, server := range owner.Get("servers").Items() {
			for _, url := range serverURLs(server.Value) {
				base := strings.TrimRight(origin.ReplaceAllString(url, ""), "/")
				if !slices.Contains(bases, base) {
					bases = append(bases, base)
				}
			}
		}
		if bases != nil {
			return bases
		}
	}
	return []string{""}
}

// serverURLs fills in a server's variables in every way that it lists, with the
// defaults first. This server gives /v2 and then /v1:
//
//	url: /{version}
//	variables: {version: {default: v2, enum: [v1]}}
func serverURLs(server *doc.Node) []string {
	urls := []string{server.Get("url").Str()}
	for _, variable := range server.Get("variables").Pairs() {
		choices := []string{variable.Value.Get("default").Str()}
		for _, item := range variable.Value.Get("enum").Items() {
			choices = append(choices, item.Value.Str())
		}

		templates := urls[:min(len(urls), maxServerURLs)]
		urls = nil
		for _, choice := range choices {
			for _, template := range templates {
				urls = append(urls, strings.ReplaceAll(template, "{"+variable.Key+"}", choice))
			}
		}
	}
	return urls
}
