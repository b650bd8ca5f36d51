package proto_test

import (
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const service = header + `
service Jobs {
  rpc Watch(Ask) returns (stream Job) {
    option (google.api.http) = {
      post: "/v1/{name=jobs/*}:watch" body: "*"
      additional_bindings { get: "/v1/{name=teams/*/jobs/**}" response_body: "job_id" }
      additional_bindings: [{ patch: "/v1/{job.job_id}" body: "job" }, { custom { kind: "head" path: "/v1/*/all" } }]
    };
  }
  rpc Drop(google.protobuf.Empty) returns (google.api.HttpBody) { option (google.api.http).delete = "/v1/jobs"; }
  rpc Put(Job) returns (Job) { option (google.api.http) = { put: "/v1/job" body: "nothing" }; }
  rpc Plain(Ask) returns (Job);
}
message Ask {
  string name = 1;
  Job job = 2;
  int32 page_size = 3 [(google.api.field_behavior) = REQUIRED];
  map<string, bool> flags = 4;
}
message Job {
  string job_id = 1 [(google.api.field_behavior) = REQUIRED];
  bool key = 2 [(google.api.field_behavior) = INPUT_ONLY];
}`

func TestAnnotationsAreRoutes(t *testing.T) {
	streamed := []string{"sse", "ndjson", "json"}
	cases := []struct {
		name           string
		line           int
		route          string
		streams        []string
		request, reply string
	}{
		{
			name:    "the body is every field that is not in the path",
			line:    5,
			route:   "POST /v1/jobs/{name}:watch",
			streams: streamed,
			request: "{flags?: {*: boolean}, job?: {jobId: string, key?: boolean}, pageSize: integer}",
			reply:   "{jobId: string}",
		},
		{
			name:    "no body, and one field as the reply",
			line:    6,
			route:   "GET /v1/teams/{name_1}/jobs/{name_2}",
			streams: streamed,
			request: "{query:job.jobId?: string, query:job.key?: boolean, query:pageSize: integer}",
			reply:   "string",
		},
		{
			name:    "one field as the body",
			line:    7,
			route:   "PATCH /v1/{job.job_id}",
			streams: streamed,
			request: "{key?: boolean, query:name?: string, query:pageSize: integer}",
			reply:   "{jobId: string}",
		},
		{
			name:    "a custom method and a bare wildcard",
			line:    7,
			route:   "HEAD /v1/{_}/all",
			streams: streamed,
			request: "{query:job.jobId?: string, query:job.key?: boolean, " +
				"query:name?: string, query:pageSize: integer}",
			reply: "{jobId: string}",
		},
		{
			name:    "a reply that is not JSON",
			line:    10,
			route:   "DELETE /v1/jobs",
			streams: []string{"json"},
			request: "{}",
			reply:   "unknown",
		},
		{
			name:    "a body that names no field",
			line:    11,
			route:   "PUT /v1/job",
			streams: []string{"json"},
			request: "{query:jobId: string, query:key?: boolean, ...}",
			reply:   "{jobId: string}",
		},
	}

	index, err := kit.Library(kit.Files{"a.proto": service}).Index("up")
	kit.Check(t, err)
	if len(index.Routes) != len(cases) {
		t.Fatalf("got the routes %v, want %d", index.Routes, len(cases))
	}
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			route := index.Routes[i]
			kit.Equal(t, route.At.Line, c.line)
			kit.Equal(t, route.String(), c.route)
			kit.Equal(t, route.Streams(), c.streams)
			kit.Equal(t, kit.Sketch(route.Request), c.request)
			kit.Equal(t, kit.Sketch(route.Replies["application/json"]), c.reply)
		})
	}
}

func TestABrokenServiceIsNotAnAbsentRoute(t *testing.T) {
	broken := strings.Replace(service, "returns (Job);", "returns;", 1)
	library := kit.Library(kit.Files{"a.proto": broken})

	_, err := library.Route("up", shape.Route{Method: "DELETE", Path: "/v1/jobs"})
	kit.Equal(t, finding.Is(err, finding.SourceUnreadable), true)

	_, err = library.Root("up", "a.proto#Job")
	kit.Check(t, err)
}

func TestAKeyOfTheBodyDoesNotStandForAQueryParameter(t *testing.T) {
	route, err := kit.Library(kit.Files{"a.proto": service}).Route("up", shape.Route{Method: "HEAD", Path: "/v1/{_}/all"})
	kit.Check(t, err)
	for request, want := range map[string]shape.Verdict{`{"query:pageSize": 1}`: shape.Yes, `{"page_size": 1}`: shape.No} {
		kit.Equal(t, shape.Judge{}.Validate(route.Request, kit.ParseJSON(t, request)).Verdict(), want)
	}
}
