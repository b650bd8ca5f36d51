package review_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/review"
	kit "evidence/internal/testkit"
)

// Each of these says nothing that is proved, or is compared in another way.
var notStatements = []string{
	"Definition.Name", "Definition.Pin", // each surface has its pin
	"Surface.Captures", "Surface.NotCaptures", // the files that they give are compared
	"Field.Canonical", "Field.CanonicalPath", // they are the contract's
	"Binding.Type", // another event is another binding
}

// TestNoPartOfADefinitionChangesUnseen alters each value of our own definitions in turn. So a key that
// is added to the format fails here, once a definition uses it, until it is compared too.
func TestNoPartOfADefinitionChangesUnseen(t *testing.T) {
	contract, err := adapter.ParseContract(nil, "contract", adapter.BuiltIn)
	kit.Check(t, err)
	seen := map[string]bool{}
	for _, folder := range []string{".", "examples/responses-server"} {
		for name, content := range kit.Tree(t, kit.Repository(folder, "research", "adapters")) {
			parse := func() *review.Adapter {
				definition, err := adapter.Parse(strings.TrimSuffix(name, ".yaml"), name, []byte(content), contract)
				kit.Check(t, err)
				return &review.Adapter{Definition: definition}
			}
			was := parse()
			now := parse()
			kit.Equal(t, kit.Rules(review.Compare(was, now)), "")

			alterEach(reflect.ValueOf(now.Definition), "", func(field string) {
				if !seen[field] && len(review.Compare(was, now)) == 0 {
					t.Errorf("%s: a change to %s goes unseen", name, field)
				}
				seen[field] = true
			})
		}
	}
	kit.Equal(t, len(seen) > 60, true)
}

// alterEach changes each text and each flag below a value, calls check, and changes it back.
func alterEach(v reflect.Value, path string, check func(path string)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			alterEach(v.Elem(), path, check)
		}
	case reflect.Slice:
		for i := range v.Len() {
			alterEach(v.Index(i), path, check)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[finding.Place]() || v.Type().PkgPath() == "evidence/internal/shape" {
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(notStatements, v.Type().Name()+"."+field.Name) {
				alterEach(value, path+"."+field.Name, check)
			}
		}
	case reflect.String, reflect.Bool, reflect.Interface:
		old := reflect.New(v.Type()).Elem()
		old.Set(v)
		if v.IsZero() {
			return // it may have no meaning here, as a quote has in a witness of another kind
		}
		if v.Kind() == reflect.Bool {
			v.SetBool(false)
		} else {
			v.Set(reflect.ValueOf(fmt.Sprint(v.Interface(), "-altered")).Convert(v.Type()))
		}
		check(path)
		v.Set(old)
	}
}
