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
	mux := http.NewServeMux()
	handle := func(pattern string, f func(w http.ResponseWriter, r *http.Request) bool) {
		mux.HandleFunc("GET /api/v3/repos/"+name+pattern, func(w http.ResponseWriter, r *http.Request) {
			if !f(w, r) {
				Reply(w, http.StatusNotFound, object{"message": "Not Found"})
			}
		})
	}
	handle("", func(w http.ResponseWriter, _ *http.Request) bool {
		Reply(w, http.StatusOK, object{"full_name": name, "default_branch": "main"})
		return true
	})
	for pattern, prefix := range map[string]string{"/branches": "refs/heads/", "/tags": "refs/tags/"} {
		handle(pattern, func(w http.ResponseWriter, r *http.Request) bool {
			var refs []object
			for ref := range strings.FieldsSeq(repo.Git("for-each-ref", "--format=%(refname)", prefix)) {
				refs = append(refs, object{"name": strings.TrimPrefix(ref, prefix), "commit": object{"sha": repo.Git("rev-parse", ref+"^{}")}})
			}
			Page(w, r, refs)
			return true
		})
	}
	handle("/git/commits/{sha}", func(w http.ResponseWriter, r *http.Request) bool {
		raw, err := repo.Raw("", "cat-file", "commit", r.PathValue("sha"))
		if err == nil {
			Reply(w, http.StatusOK, apiCommit(raw))
		}
		return err == nil
	})
	handle("/git/trees/{sha}", func(w http.ResponseWriter, r *http.Request) bool {
		var entries []object
		for line := range strings.SplitSeq(strings.TrimSuffix(repo.Git("ls-tree", "-z", "-l", r.PathValue("sha")), "\x00"), "\x00") {
			head, path, _ := strings.Cut(line, "\t")
			words := strings.Fields(head)
			size, _ := strconv.Atoi(words[3])
			entries = append(entries, object{"path": path, "mode": words[0], "type": words[1], "sha": words[2], "size": size})
		}
		Reply(w, http.StatusOK, object{"tree": entries, "truncated": false})
		return true
	})
	handle("/git/blobs/{sha}", func(w http.ResponseWriter, r *http.Request) bool {
		raw, err := repo.Raw("", "cat-file", "blob", r.PathValue("sha"))
		if err != nil || !strings.Contains(r.Header.Get("Accept"), "raw") {
			return false
		}
		_, _ = w.Write([]byte(raw))
		return true
	})
	handle("/commits/{ref}", func(w http.ResponseWriter, r *http.Request) bool {
		if sha, err := repo.Raw("", "rev-parse", "--verify", r.PathValue("ref")+"^{commit}"); err == nil {
			_, _ = w.Write([]byte(strings.TrimSpace(sha)))
		} else {
			Reply(w, http.StatusUnprocessableEntity, object{"message": "No commit found"})
		}
		return true
	})
	handle("/compare/{range}", func(w http.ResponseWriter, r *http.Request) bool {
		counts, err := repo.Raw("", "rev-list", "--left-right", "--count", r.PathValue("range"))
		if err != nil {
			return false
		}
		behind, ahead := strings.Fields(counts)[0] != "0", strings.Fields(counts)[1] != "0"
		status := map[[2]bool]string{{false, false}: "identical", {false, true}: "ahead", {true, false}: "behind", {true, true}: "diverged"}
		Reply(w, http.StatusOK, object{"status": status[[2]bool{behind, ahead}]})
		return true
	})
	return mux
}

func apiCommit(raw string) object {
	head, message, _ := strings.Cut(raw, "\n\n")
	commit := object{"message": strings.TrimRight(message, "\n"), "verification": object{"reason": "unsigned"}}
	if unsigned, signature, signed := strings.Cut(head, "\ngpgsig "); signed {
		head = unsigned
		commit["verification"] = object{"payload": head + "\n\n" + message, "signature": strings.ReplaceAll(signature, "\n ", "\n")}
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
