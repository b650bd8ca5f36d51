package clihelp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// checkModels looks for the required models in the program's listing. Without the
// secret that the listing needs, it is skipped with a note, and the help's verdict stands.
func (c *checker) checkModels(ctx context.Context) error {
	if c.required.modelsCommand == nil {
		return nil
	}
	secrets, err := c.secretsFor(c.required.modelsNeedSecret)
	if err != nil {
		reason := "the model check needs a secret, and " + err.Error()
		c.outcome.SkippedReason = reason
		c.report(finding.New(finding.RequirementsNote, "%s; coverage is help-only", reason).In(c.required.At))
		return nil
	}

	listed, err := c.listModels(ctx, secrets)
	if err != nil {
		return err
	}
	c.outcome.ModelsChecked = true
	c.outcome.Coverage = coverageHelpAndModels

	for _, model := range c.required.models {
		if !isListed(model.name, listed) {
			message := c.reportAbsent(finding.ModelAbsent, "model", model, suggestion(model.name, listed))
			c.outcome.ModelFailures = append(c.outcome.ModelFailures, message)
		}
	}
	return nil
}

// listModels runs the command that lists the models, and returns every word that it prints.
func (c *checker) listModels(ctx context.Context, secrets []string) ([]string, error) {
	command := c.required.modelsCommand
	r, err := c.probe(ctx, invocation{
		words:   command,
		limit:   ModelsLimit,
		inherit: slices.Concat(secrets, subprocess.Network),
	})
	if err != nil {
		return nil, err
	}

	// Standard error counts only when there is nothing else, since it may say "m-4 was removed".
	listing := cmp.Or(strings.TrimSpace(r.stdout), r.output)
	words := modelWords(stripEscapes(listing))
	if r.exitCode != 0 || len(words) == 0 {
		return nil, fmt.Errorf("`%s` listed no models (%s)", strings.Join(command, " "), r.summary())
	}
	return words, nil
}

var modelWord = regexp.MustCompile(`[\w@][\w@.:/+-]*\w|\w`)

// modelWords cuts a text into the words that could be names of models, with no
// punctuation around them. "* acme/m-4.1, big one." gives acme/m-4.1, big and one.
func modelWords(text string) []string { return modelWord.FindAllString(text, -1) }

// isListed reports whether the words of a listing name a model. m-4 is named by M-4 and
// by acme/m-4, but not by m-4o. A name with spaces is named by its words in a row.
func isListed(model string, words []string) bool {
	ending := "/" + strings.ToLower(model)
	for _, word := range words {
		if strings.HasSuffix("/"+strings.ToLower(word), ending) {
			return true
		}
	}

	if !strings.Contains(model, " ") {
		return false
	}
	padded := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	return strings.Contains(padded(words), padded(modelWords(model)))
}
