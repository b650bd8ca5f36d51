package doc

import "strings"

// startsPlain reports whether a text surely starts a plain scalar.
func startsPlain(text string) bool {
	return strings.IndexByte("-?:,[]{}#&*!|>'\"%@`\t ", text[0]) < 0 && text != "<<" || len(text) > 1 && text[0] == '-' && text[1] != ' ' && text[1] != '\t'
}

// plainWords reports whether nothing in a line would end a plain scalar.
func plainWords(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '\t' || c == ':' && (i+1 == len(text) || text[i+1] == ' ') || c == '#' && (i == 0 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

// byLibrary parses a value that stands alone, and moves it to its line.
func (q *quick) byLibrary(text string, line int) *Node {
	n, known := q.scalars[text]
	if !known {
		if root, err := parseYAML([]byte("k: " + text + "\n")); err == nil && len(root.Pairs()) == 1 {
			n = root.Entries[0].Value
		}
		q.scalars[text] = n
	}
	if n == nil {
		return nil
	}
	return q.moved(n, line-1)
}

func (q *quick) moved(n *Node, by int) *Node {
	c := q.node(n.Kind, n.Line+by, n.Text)
	for _, e := range n.Entries {
		c.Entries = append(c.Entries, Entry{e.Key, e.Line + by, q.moved(e.Value, by)})
	}
	return c
}

func (q *quick) plain(parent int) *Node {
	line, text := q.line, strings.TrimRight(q.rest(), " ")
	if !startsPlain(text) || !plainWords(text) {
		return nil
	}
	var folded []byte
	for breaks := 0; ; {
		if q.nextLine(); q.blank() {
			breaks++
			continue
		}
		if q.indent <= parent || q.rest()[0] == '#' {
			break
		}
		more := strings.TrimRight(q.rest(), " ")
		if !plainWords(more) {
			return nil
		}
		if folded == nil {
			folded = append(folded, text...)
		}
		if breaks == 0 {
			folded = append(folded, ' ')
		}
		folded, breaks = append(append(folded, strings.Repeat("\n", breaks)...), more...), 0
	}
	switch letter := 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'; {
	case folded != nil:
		return q.node(String, line, string(folded))
	case letter && (len(text) > len("false") || strings.IndexByte("tfn", text[0]|0x20) < 0):
		return q.node(String, line, text)
	}
	return q.byLibrary(text, line) // it may be a number, a boolean or null
}

// delimited reads a quoted scalar or a flow collection, which runs on while lines are indented past its parent.
func (q *quick) delimited(parent int) *Node {
	line, start, end := q.line, q.at+q.indent, q.end
	for q.nextLine(); q.blank() || q.indent > parent; q.nextLine() {
		if !q.blank() {
			end = q.end
		}
	}
	text := q.text[start:end]
	if last := len(text) - 1; last > 0 && (text[0] == '"' || text[0] == '\'') && text[last] == text[0] && !strings.ContainsAny(text[1:last], text[:1]+"\\\n") {
		return q.node(String, line, text[1:last])
	}
	// Anchors, and nesting near the limit, are judged over the whole file.
	if flow := text[0] == '[' || text[0] == '{'; strings.Contains(text, "\t") || flow && (strings.ContainsAny(text, "&*") || strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth/8) {
		return nil
	}
	return q.byLibrary(text, line)
}

// blockScalar reads a | or > scalar.
func (q *quick) blockScalar(parent int) *Node {
	line, header, indent := q.line, q.rest(), -1
	folds, chomp := header[0] == '>', header[1:]
	if chomp != "" && '1' <= chomp[0] && chomp[0] <= '9' {
		indent, chomp = parent+int(chomp[0]-'0'), chomp[1:]
	}
	if chomp != "" && chomp != "-" && chomp != "+" {
		return nil
	}
	var text []byte
	breaks, widestBlank, started, wasIndented := 0, 0, false, false
	for q.nextLine(); q.indent >= 0; q.nextLine() {
		if q.blank() && (indent < 0 || q.indent <= indent) {
			breaks, widestBlank = breaks+1, max(widestBlank, q.indent)
			continue
		}
		if (indent < 0 || q.indent < indent) && (q.rest()[0] == '\t' || parent < q.indent && q.indent < widestBlank) {
			return nil
		}
		if indent < 0 && q.indent > parent {
			indent = q.indent
		}
		if indent < 0 || q.indent < indent {
			break
		}
		content := q.text[q.at+indent : q.end]
		indented := content[0] == ' ' || content[0] == '\t'
		if started && (!folds || indented || wasIndented) {
			breaks++
		} else if started && breaks == 0 {
			text = append(text, ' ')
		}
		for ; breaks > 0; breaks-- {
			text = append(text, '\n')
		}
		text, started, wasIndented = append(text, content...), true, indented
	}
	if started && chomp != "-" {
		text = append(text, '\n')
	}
	if chomp == "+" {
		text = append(text, strings.Repeat("\n", breaks)...)
	}
	return q.node(String, line, string(text))
}
