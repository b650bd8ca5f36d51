package schema

import (
	"regexp"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// AsyncAPI describes messages on channels. Each of these is a root, which stands for the payloads of its messages:
//
//	/channels/NAME                               a channel whose messages all go one way
//	/channels/NAME/subscribe, …/publish          one direction of it, in version 2
//	/operations/NAME, …/reply                    the same in version 3
//	/components/messages/NAME                    one message

func isAsyncAPI(top cursor) bool { return top.Value.Get("asyncapi") != nil }

var (
	channelPointer   = regexp.MustCompile(`^(/components)?/channels/[^/]+$`)
	directionPointer = regexp.MustCompile(`^(/components)?/channels/[^/]+/(publish|subscribe)$`)
	operationPointer = regexp.MustCompile(`^(/components)?/operations/[^/]+(/reply)?$`)
	messagePointer   = regexp.MustCompile(`^(/components|(/components)?/channels/[^/]+)/messages/[^/]+$`)

	// jsonSchemaFormat matches the formats of a payload that are JSON Schema, or a dialect of it.
	jsonSchemaFormat = regexp.MustCompile(`^$|asyncapi|openapi|^application/schema\+`)
)

var directions = []string{"publish", "subscribe"}

// messageRoots lists the roots above, less the channels that go both ways.
func (r *Reader) messageRoots(top cursor) (decls []shape.Decl) {
	add := func(pointer string, entry doc.Entry) {
		if entry.Value != nil {
			root := top.file.Path + "#" + pointer
			decls = append(decls, shape.Decl{Root: root, At: top.file.At(entry.Line), Yields: true})
		}
	}
	for _, entry := range top.Value.Get("channels").Pairs() {
		pointer := "/channels/" + tokenEscaper.Replace(entry.Key)
		channel, _ := r.dereference(top.enter(entry)) // the root reports a broken one
		if r.directionsOf(top, channel, pointer) == nil {
			add(pointer, entry)
		}
		for _, direction := range directions {
			add(pointer+"/"+direction, entry.Value.Entry(direction))
		}
	}
	for _, entry := range top.Value.Get("operations").Pairs() {
		pointer := "/operations/" + tokenEscaper.Replace(entry.Key)
		add(pointer, entry)
		add(pointer+"/reply", entry.Value.Entry("reply"))
	}
	for _, entry := range top.Value.Get("components").Get("messages").Pairs() {
		add("/components/messages/"+tokenEscaper.Replace(entry.Key), entry)
	}
	return decls
}

// messageRoot resolves one of those roots. It returns neither a shape nor an error for any other pointer.
func (r *Reader) messageRoot(top cursor, pointer string) (*shape.Shape, error) {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(pointer) }
	patterns := []*regexp.Regexp{channelPointer, directionPointer, operationPointer, messagePointer}
	node, isThere := r.findFragment(top, pointer)
	if !isThere || !slices.ContainsFunc(patterns, matches) {
		return nil, nil
	}
	node, err := r.dereference(node)
	if err != nil {
		return nil, err
	}

	messages := []cursor{node}
	switch {
	case matches(channelPointer):
		// A request would pass for an event, if both directions made one root.
		if parts := r.directionsOf(top, node, pointer); parts != nil {
			return nil, finding.New(finding.RootAbsent, "the channel %s has messages in both directions", node.Key).
				From(node.at()).
				Fix("choose from %s", phrase.List(parts, len(parts)))
		}
		messages = channelMessages(node)
	case matches(directionPointer):
		messages = []cursor{node.get("message")}
	case matches(operationPointer):
		messages, err = r.operationMessages(node)
	}
	if err != nil {
		return nil, err
	}
	return r.payloads(node, messages, map[*doc.Node]bool{}), nil
}

// directionsOf lists the roots of a channel's directions, if it has both. Otherwise it returns nil.
func (r *Reader) directionsOf(top, channel cursor, pointer string) (roots []string) {
	prefix := top.file.Path + "#"
	if channel.Value.Get("publish") != nil && channel.Value.Get("subscribe") != nil {
		return []string{prefix + pointer + "/publish", prefix + pointer + "/subscribe"}
	}

	actions := map[string]bool{}
	for _, entry := range top.Value.Get("operations").Pairs() {
		op, _ := r.dereference(top.enter(entry)) // a broken one is on no channel
		own, err := r.dereference(op.get("channel"))
		if err != nil || own.Value == nil || own.Value != channel.Value {
			continue
		}
		root := prefix + "/operations/" + tokenEscaper.Replace(entry.Key)
		roots = append(roots, root)
		actions[op.Value.Get("action").Str()] = true

		reply, _ := r.dereference(op.get("reply"))
		replyChannel, _ := r.dereference(reply.get("channel"))
		if reply.Value != nil && (replyChannel.Value == nil || replyChannel.Value == channel.Value) {
			roots = append(roots, root+"/reply")
			actions["reply"] = true
		}
	}
	if len(actions) < len(directions) {
		return nil
	}
	return roots
}

func channelMessages(channel cursor) (messages []cursor) {
	for _, entry := range channel.Value.Get("messages").Pairs() {
		messages = append(messages, channel.enter(entry))
	}
	for _, direction := range directions {
		if message := channel.get(direction).get("message"); message.Value != nil {
			messages = append(messages, message)
		}
	}
	return messages
}

// operationMessages lists the messages of an operation or its reply. One that names none has all of its channel's.
func (r *Reader) operationMessages(op cursor) (messages []cursor, err error) {
	for _, entry := range op.Value.Get("messages").Items() {
		messages = append(messages, op.enter(entry))
	}
	if op.Value.Get("messages") != nil {
		return messages, nil
	}
	channel, err := r.dereference(op.get("channel"))
	return channelMessages(channel), err
}

// payloads is the union of what some messages carry. In version 2, a message may be a oneOf of others.
func (r *Reader) payloads(owner cursor, messages []cursor, seen map[*doc.Node]bool) *shape.Shape {
	var members []*shape.Shape
	for _, message := range messages {
		message, err := r.dereference(message)
		switch {
		case err != nil:
			members = append(members, shape.Broken(faultOf(err)))
		case seen[message.Value]:
		case message.Value.Get("oneOf") != nil:
			seen[message.Value] = true
			var choices []cursor
			for _, entry := range message.Value.Get("oneOf").Items() {
				choices = append(choices, message.enter(entry))
			}
			members = append(members, r.payloads(message, choices, seen))
		default:
			members = append(members, r.payload(message))
		}
	}
	if members == nil {
		return shape.Unresolved(owner.at(), "it has no messages")
	}
	return shape.Union(members...)
}

// payload reads a message's schema. Version 2 names its format on the message, and version 3 around the schema.
func (r *Reader) payload(message cursor) *shape.Shape {
	schema := message.get("payload")
	format := message.Value.Get("schemaFormat").Str()
	if wrapper, _ := r.dereference(schema); wrapper.Value.Get("schemaFormat") != nil { // its shape reports a broken one
		format = wrapper.Value.Get("schemaFormat").Str()
		schema = wrapper.get("schema")
	}
	switch {
	case schema.Value == nil:
		return shape.Unresolved(message.at(), "the message has no payload")
	case !jsonSchemaFormat.MatchString(format):
		return shape.Unresolved(schema.at(), "its payload is described in "+format+", which is not read")
	}
	return r.shapeOf(schema)
}
