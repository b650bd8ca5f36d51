package suite

// Judge is what a run does with an adapter's reply. It returns the subject of a wrong one.
func (c Case) Judge(reply map[string]any) (subject string) {
	if c.judge(reply) == nil {
		return ""
	}
	return c.subject(reply)
}
