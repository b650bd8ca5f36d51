package report

// WriteState is how far a command got with its writes.
type WriteState int

const (
	// NotAttempted means that findings stopped the command before it wrote.
	NotAttempted WriteState = iota
	// Unfinished means that it was interrupted, or that a write failed.
	Unfinished
	// Finished means that every file is as the command wants it.
	Finished
)

// Writes is the files that a command changed. The lists are nil, and so left
// out of the JSON, unless it began to write.
type Writes struct {
	Written []string   `json:"written,omitzero"`
	Removed []string   `json:"removed,omitzero"`
	State   WriteState `json:"-"`
}

func (l *Layout) addWrites(writes Writes) {
	for _, file := range writes.Removed {
		l.addLine("removed %s", file)
	}
	for _, file := range writes.Written {
		l.addLine("wrote %s", file)
	}
}
