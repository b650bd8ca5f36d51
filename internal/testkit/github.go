package testkit

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Reply writes a JSON response.
func Reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// Page writes one page of a list, two items long whatever was asked for, with GitHub's Link header.
func Page[T any](w http.ResponseWriter, r *http.Request, items []T) {
	const size = 2
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	start := min(max(page-1, 0)*size, len(items))
	if start+size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, max(page, 1)+1))
	}
	Reply(w, http.StatusOK, append([]T{}, items[start:min(start+size, len(items))]...))
}

type object = map[string]any

// GitHubAPI stands in for the REST API of an Enterprise server, for one real
// repository. Like the service, it gives dates in UTC, trims a commit's
// message, and serves any object that the repository holds.
func GitHubAPI(repo *Repo, name string) *http.ServeMux {
	api := gitHubAPI{repo: repo, name: name}
	mux := http.NewServeMux()
	prefix := "GET /api/v3/repos/" + name
	mux.HandleFunc(prefix, api.repository)
	mux.HandleFunc(prefix+"/branches", api.refs("refs/heads/"))
	mux.HandleFunc(prefix+"/tags", api.refs("refs/tags/"))
	mux.HandleFunc(prefix+"/git/commits/{sha}", api.commit)
	mux.HandleFunc(prefix+"/git/trees/{sha}", api.tree)
	mux.HandleFunc(prefix+"/git/blobs/{sha}", api.blob)
	mux.HandleFunc(prefix+"/commits/{ref}", api.resolve)
	mux.HandleFunc(prefix+"/compare/{range}", api.compare)
	return mux
}

type gitHubAPI struct {
	repo *Repo
	name string
}

func notFound(w http.ResponseWriter) { Reply(w, http.StatusNotFound, object{"message": "Not Found"}) }

func (api gitHubAPI) repository(w http.ResponseWriter, _ *http.Request) {
	Reply(w, http.StatusOK, object{"full_name": api.name, "default_branch": "main"})
}

func (api gitHubAPI) refs(prefix string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var refs []object
		for ref := range strings.FieldsSeq(api.repo.Git("for-each-ref", "--format=%(refname)", prefix)) {
			commit := api.repo.Git("rev-parse", ref+"^{}")
			refs = append(refs, object{"name": strings.TrimPrefix(ref, prefix), "commit": object{"sha": commit}})
		}
		Page(w, r, refs)
	}
}

func (api gitHubAPI) commit(w http.ResponseWriter, r *http.Request) {
	raw, err := api.repo.Raw("", "cat-file", "commit", r.PathValue("sha"))
	if err != nil {
		notFound(w)
		return
	}
	Reply(w, http.StatusOK, apiCommit(raw))
}

func (api gitHubAPI) tree(w http.ResponseWriter, r *http.Request) {
	listing := api.repo.Git("ls-tree", "-z", "-l", r.PathValue("sha"))
	var entries []object
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		head, path, _ := strings.Cut(line, "\t")
		words := strings.Fields(head)
		size, _ := strconv.Atoi(words[3])
		entry := object{"path": path, "mode": words[0], "type": words[1], "sha": words[2], "size": size}
		entries = append(entries, entry)
	}
	Reply(w, http.StatusOK, object{"tree": entries, "truncated": false})
}

func (api gitHubAPI) blob(w http.ResponseWriter, r *http.Request) {
	raw, err := api.repo.Raw("", "cat-file", "blob", r.PathValue("sha"))
	if err != nil || !strings.Contains(r.Header.Get("Accept"), "raw") {
		notFound(w)
		return
	}
	_, _ = w.Write([]byte(raw))
}

func (api gitHubAPI) resolve(w http.ResponseWriter, r *http.Request) {
	sha, err := api.repo.Raw("", "rev-parse", "--verify", r.PathValue("ref")+"^{commit}")
	if err != nil {
		Reply(w, http.StatusUnprocessableEntity, object{"message": "No commit found"})
		return
	}
	_, _ = w.Write([]byte(strings.TrimSpace(sha)))
}

func (api gitHubAPI) compare(w http.ResponseWriter, r *http.Request) {
	counts, err := api.repo.Raw("", "rev-list", "--left-right", "--count", r.PathValue("range"))
	if err != nil {
		notFound(w)
		return
	}
	behind := strings.Fields(counts)[0] != "0"
	ahead := strings.Fields(counts)[1] != "0"
	status := "identical"
	switch {
	case ahead && behind:
		status = "diverged"
	case ahead:
		status = "ahead"
	case behind:
		status = "behind"
	}
	Reply(w, http.StatusOK, object{"status": status})
}

// apiCommit is a commit object as the API describes it.
func apiCommit(raw string) object {
	head, message, _ := strings.Cut(raw, "\n\n")
	commit := object{"message": strings.TrimRight(message, "\n"), "verification": object{"reason": "unsigned"}}
	if unsigned, signature, signed := strings.Cut(head, "\ngpgsig "); signed {
		head = unsigned
		commit["verification"] = object{
			"payload":   head + "\n\n" + message,
			"signature": strings.ReplaceAll(signature, "\n ", "\n"),
		}
	}
	parents := []object{}
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit[key] = object{"sha": value}
		case "parent":
			parents = append(parents, object{"sha": value})
		case "author", "committer":
			name, rest, _ := strings.Cut(value, " <")
			email, rest, _ := strings.Cut(rest, "> ")
			seconds, _ := strconv.ParseInt(strings.Fields(rest)[0], 10, 64)
			commit[key] = object{"name": name, "email": email, "date": time.Unix(seconds, 0).UTC()}
		}
	}
	commit["parents"] = parents
	return commit
}
