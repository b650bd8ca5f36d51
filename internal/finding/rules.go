package finding

// Rule is a stable id. Each has a paragraph in docs/rules.md.
type Rule string

// Info describes a rule.
type Info struct {
	ID       Rule
	Severity Severity
	Summary  string
}

var rules []Info

// rule registers a rule and returns its id. Go initializes variables in the
// order of their declarations, so that is the order of Rules.
func rule(id Rule, severity Severity, summary string) Rule {
	rules = append(rules, Info{ID: id, Severity: severity, Summary: summary})
	return id
}

// Rules about the run itself.
var (
	InputInvalid = rule("input-invalid", Error,
		"The command line or one of the project's own files cannot be read")
	WriteFailed = rule("write-failed", Error,
		"A file could not be written")
	CheckIncomplete = rule("check-incomplete", Warning,
		"A check that was asked for could not run")
	CheckPartial = rule("check-partial", Warning,
		"A check ran, and could not judge some part")
	FileIgnored = rule("file-ignored", Error,
		"A file looks like a definition or a contract, and its name keeps it from being read")
)

// Rules about where pinned bytes come from.
var (
	DigestMismatch = rule("digest-mismatch", Error,
		"A file's bytes do not have the digest in the ledger")
	ProofInvalid = rule("proof-invalid", Error,
		"Bytes do not hash up to the pinned commit")
	PathAbsent = rule("path-absent", Error,
		"The pinned revision has no such file")
	PathRefused = rule("path-refused", Error,
		"The path is not a plain file that can be pinned")
	CommitAbsent = rule("commit-absent", Error,
		"Upstream does not have the commit, ref or version")
	CommitUnreachable = rule("commit-unreachable", Error,
		"No branch or tag of upstream reaches the commit")
	SignatureInvalid = rule("signature-invalid", Error,
		"None of the pin's signers has signed the commit or its tag")
	RefMoved = rule("ref-moved", Error,
		"The recorded ref no longer leads to the pinned commit")
	OriginUnchecked = rule("origin-unchecked", Note,
		"Upstream itself did not confirm the pin in this run")
	UpstreamMoved = rule("upstream-moved", Note,
		"The repository answers at a new address")
	VendorMissing = rule("vendor-missing", Error,
		"A pinned file or its proof is not in research/sources")
	VendorOrphan = rule("vendor-orphan", Error,
		"A file in research/sources belongs to no pin")
	LimitExceeded = rule("limit-exceeded", Error,
		"Upstream's data is past one of the tool's limits")
)

// Rules about committed maps.
var (
	MapDrift = rule("map-drift", Error,
		"The committed map is not what the pin and the definition give")
	MapMissing = rule("map-missing", Error,
		"An adapter has no committed map")
	MapOrphan = rule("map-orphan", Error,
		"A committed map has no definition")
)

// Rules about a definition's claims about upstream.
var (
	SourceUnreadable = rule("source-unreadable", Error,
		"A pinned file cannot be read where a claim needs it")
	SourceUnpinned = rule("source-unpinned", Error,
		"A claim needs a file that is not pinned")
	RootAbsent = rule("root-absent", Error,
		"A root names no declaration, or one that yields nothing")
	RootDiffers = rule("root-differs", Warning,
		"A named schema replaces the one that the route declares")
	RouteAbsent = rule("route-absent", Error,
		"Upstream declares no such route")
	EventAbsent = rule("event-absent", Error,
		"Upstream declares no such event")
	FieldAbsent = rule("field-absent", Error,
		"Upstream declares no such field")
	TypeMismatch = rule("type-mismatch", Error,
		"The wire type does not fit the canonical type")
	ValueAbsent = rule("value-absent", Error,
		"Upstream does not allow this value")
	RequiredUnsent = rule("required-unsent", Error,
		"What the adapter writes lacks a field that upstream requires")
	FieldDeprecated = rule("field-deprecated", Warning,
		"Upstream has deprecated a field or a route that is bound")
	ExtensionCollision = rule("extension-collision", Error,
		"Upstream declares a name that the adapter calls its own")
	BindingUnreachable = rule("binding-unreachable", Warning,
		"A binding needs a name of our own in frames that upstream writes")
	WitnessAbsent = rule("witness-absent", Error,
		"A witness does not show what it is cited for")
	ExceptionStale = rule("exception-stale", Error,
		"An exception is not needed")
	ClaimUnproven = rule("claim-unproven", Error,
		"A claim rests on a reason alone")
)

// Rules about the user's own types. They also get the rules of a claim, such as FieldAbsent.
var (
	CodeTooStrict = rule("code-too-strict", Error,
		"A type's decoder refuses a value that upstream allows")
	CodeLossy = rule("code-lossy", Warning,
		"A type can leave out a required field, or cannot send a value that differs from upstream's default")
)

// Rules about a bump of a pin.
var (
	ChangeBreaking = rule("change-breaking", Error,
		"A bump breaks something that an adapter uses")
	ChangeNotable = rule("change-notable", Note,
		"A bump changes a surface without breaking the adapter")
)

// Rules about what a branch does to the record. A change that takes nothing away is a note.
var (
	CapabilityChanged = rule("capability-changed", Warning,
		"A surface has lost or gained a capability")
	BindingChanged = rule("binding-changed", Warning,
		"A binding, a request, a route or a span has changed")
	GradeChanged = rule("grade-changed", Warning,
		"A claim has another grade")
	ExceptionChanged = rule("exception-changed", Warning,
		"An exception or an extension is new, has changed or is gone")
	DefinitionChanged = rule("definition-changed", Warning,
		"What a definition's claims are judged by has changed")
	CodeChanged = rule("code-changed", Warning,
		"Other types of the user's are checked")
	CaptureChanged = rule("capture-changed", Warning,
		"Other captures are checked")
	BaselineChanged = rule("baseline-changed", Warning,
		"The baseline accepts other findings")
)

// Rules about streams, translation and the suite.
var (
	FrameInvalid = rule("frame-invalid", Error,
		"A frame departs from the pinned shape or from the order of a run")
	FrameUnknown = rule("frame-unknown", Warning,
		"A frame is no event that upstream declares")
	StreamOrder = rule("stream-order", Error,
		"A stream breaks a span that the definition states")
	RequestInvalid = rule("request-invalid", Error,
		"A request departs from the pinned shape")
	StreamTruncated = rule("stream-truncated", Error,
		"A stream ends with no terminal event")
	BindingUnobserved = rule("binding-unobserved", Note,
		"No capture has exercised a binding")
	FieldUnobserved = rule("field-unobserved", Note,
		"No capture has filled a bound field")
	TextUnread = rule("text-unread", Warning,
		"A frame holds text that no binding reads")
	CaptureSecret = rule("capture-secret", Warning,
		"A capture holds something that looks like a credential")
	CaptureMixed = rule("capture-mixed", Warning,
		"Captures of several hosts are held to one upstream")
	CaptureSkipped = rule("capture-skipped", Note,
		"Some exchanges of a capture were not checked")
	CaptureOrphan = rule("capture-orphan", Error,
		"A capture is in the folder of no surface")
	TranslationRefused = rule("translation-refused", Error,
		"A request or an event cannot be put in the other form exactly")
	CaseFailed = rule("case-failed", Error,
		"An adapter fails a case of the contract suite")
	ClientFails = rule("client-fails", Error,
		"A client fails on a reply that upstream allows")
	FailureIgnored = rule("failure-ignored", Error,
		"A client takes a reply that is a failure for a success")
	MockUnanswered = rule("mock-unanswered", Note,
		"A client asked the mock for something that the surface does not have")
)

// Rules about the baseline.
var (
	BaselineStale = rule("baseline-stale", Error,
		"The baseline accepts a finding that no longer occurs")
	BaselineAccepted = rule("baseline-accepted", Note,
		"The baseline accepts some findings on a surface")
)

// Rules about a CLI's requirements.
var (
	FlagAbsent = rule("flag-absent", Error,
		"A CLI's help does not declare a flag that its contract needs")
	SubcommandAbsent = rule("subcommand-absent", Error,
		"A CLI's help does not declare a subcommand that its contract needs")
	ModelAbsent = rule("model-absent", Error,
		"A CLI does not list a model that its contract needs")
	RequirementsNote = rule("contract-note", Note,
		"Part of a contract was not used")
)

// Rules lists every rule, in the order of the docs.
func Rules() []Info { return rules }

// Severity is the severity that the rule has unless a finding says otherwise.
func (r Rule) Severity() Severity { return r.info().Severity }

// Summary says in a line what the rule is about.
func (r Rule) Summary() string { return r.info().Summary }

func (r Rule) info() Info {
	for _, info := range rules {
		if info.ID == r {
			return info
		}
	}
	return Info{ID: r, Severity: Error, Summary: string(r)}
}
