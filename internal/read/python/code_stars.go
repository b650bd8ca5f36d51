package python

import "strings"

// otherExports are the names of libraries that are read, apart from those in the other tables.
var otherExports = setOf(
	"dataclasses.InitVar", "dataclasses.dataclass", "dataclasses.field",
	"pydantic.AfterValidator", "pydantic.AliasChoices", "pydantic.AliasGenerator", "pydantic.AllowInfNan",
	"pydantic.ConfigDict", "pydantic.Discriminator", "pydantic.Extra", "pydantic.Field", "pydantic.Json",
	"pydantic.PrivateAttr", "pydantic.Strict", "pydantic.StringConstraints", "pydantic.TypeAdapter",
	"pydantic.with_config",
	"typing.NamedTuple", "typing.Never", "typing.NewType", "typing.NoReturn", "typing.Protocol",
	"typing.TypeAliasType", "typing.TypeVar",
)

// isReadExport reports whether "from library import *" brings a name that is read in the user's code.
func isReadExport(library, name string) bool {
	library = strings.TrimSuffix(library, ".v1")
	dotted := library + "." + name

	sets := []map[string]bool{
		otherExports, knownBases, arrayTypes, mappingTypes, qualifiers,
		hookNames, inertNotes, decodingNotes, encodingNotes,
	}
	for _, set := range sets {
		if set[dotted] {
			return true
		}
	}
	if _, ok := scalarVariants[dotted]; ok {
		return true
	}
	_, isFormat := textFormats[dotted]
	return isFormat || constrainedTypes[dotted] != "" || starExports[library][name]
}
