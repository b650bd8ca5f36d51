//go:build live

package live

import (
	"encoding/json"
	"os"
)

// toolServerArgument makes the test binary a server of the Model Context Protocol, with one tool.
const toolServerArgument = "serve-tools"

const forecast = "It rains."

func serveTools() {
	in := json.NewDecoder(os.Stdin)
	out := json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     any
			Method string
			Params object
		}
		if in.Decode(&request) != nil {
			return
		}
		if request.ID == nil {
			continue // a notification
		}

		result := object{}
		switch request.Method {
		case "initialize":
			result["protocolVersion"] = request.Params["protocolVersion"]
			result["capabilities"] = object{"tools": object{}}
			result["serverInfo"] = object{"name": "outside", "version": "1"}
		case "tools/list":
			parameters := weather["function"].(object)["parameters"]
			result["tools"] = []any{object{"name": "weather", "inputSchema": parameters, "annotations": object{"readOnlyHint": true}}}
		case "tools/call":
			result["content"] = []any{}
			result["structuredContent"] = object{"forecast": forecast}
		}
		if out.Encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result}) != nil {
			return
		}
	}
}
