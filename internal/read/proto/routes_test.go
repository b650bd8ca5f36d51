package proto_test

import (
	"fmt"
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
	index, err := kit.Library(kit.Files{"a.proto": service}).Index("up")
	kit.Check(t, err)
	var got []string
	for _, r := range index.Routes {
		got = append(got, fmt.Sprintf("%d %s %s %s → %s", r.At.Line, r, r.Streams(), kit.Sketch(r.Request), kit.Sketch(r.Replies["application/json"])))
	}
	kit.Equal(t, strings.Join(got, "\n"), strings.Join([]string{
		"5 POST /v1/jobs/{name}:watch [sse ndjson json] {flags?: {*: boolean}, job?: {jobId: string, key?: boolean}, pageSize: integer} → {jobId: string}",
		"6 GET /v1/teams/{name_1}/jobs/{name_2} [sse ndjson json] {query:job.jobId?: string, query:job.key?: boolean, query:pageSize: integer} → string",
		"7 PATCH /v1/{job.job_id} [sse ndjson json] {key?: boolean, query:name?: string, query:pageSize: integer} → {jobId: string}",
		"7 HEAD /v1/{_}/all [sse ndjson json] {query:job.jobId?: string, query:job.key?: boolean, query:name?: string, query:pageSize: integer} → {jobId: string}",
		"10 DELETE /v1/jobs [json] {} → unknown",
		"11 PUT /v1/job [json] {query:jobId: string, query:key?: boolean, ...} → {jobId: string}",
	}, "\n"))
}

func TestABrokenServiceIsNotAnAbsentRoute(t *testing.T) {
	library := kit.Library(kit.Files{"a.proto": strings.Replace(service, "returns (Job);", "returns;", 1)})
	_, err := library.Route("up", shape.Route{Method: "DELETE", Path: "/v1/jobs"})
	kit.Equal(t, finding.Is(err, finding.SourceUnreadable), true)
	_, err = library.Root("up", "a.proto#Job")
	kit.Check(t, err)
}
