package baseline

// Update is how a run changes the file. An entry whose count changes is removed, and added with its new count.
type Update struct {
	File    File
	Added   []Entry
	Removed []Entry
}

// IsEmpty reports whether the file stays as it is.
func (u Update) IsEmpty() bool { return len(u.Added) == 0 && len(u.Removed) == 0 }

// Update drops what is stale, and adds what the run has accepted. The entries of checks that did not run stay.
func (r *Run) Update() Update {
	counts := map[Key]int{}
	for key := range r.fresh {
		counts[key] = r.found[key]
	}

	u := Update{File: File{Schema: r.File.Schema}}
	for _, entry := range r.File.Entries {
		if r.StateOf(entry) == Stale {
			counts[entry.Key] = r.found[entry.Key]
		} else {
			counts[entry.Key] = max(counts[entry.Key], entry.Count)
		}
		if counts[entry.Key] != entry.Count {
			u.Removed = append(u.Removed, Entry{Key: entry.Key, Count: entry.Count})
		}
	}

	for key, count := range counts {
		if count == 0 {
			continue
		}
		entry := Entry{Key: key, Count: count}
		u.File.Entries = append(u.File.Entries, entry)
		if count != r.allowed[key] {
			u.Added = append(u.Added, entry)
		}
	}
	u.File.Entries = sorted(u.File.Entries)
	u.Added = sorted(u.Added)
	u.Removed = sorted(u.Removed)
	return u
}
