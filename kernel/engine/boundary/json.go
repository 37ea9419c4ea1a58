package boundary

import (
	"encoding/json"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

func addJSON(table map[string]any) {
	table["encoding/json.Marshal"] = func(x any) ([]byte, error) { return json.Marshal(box.Unbox(x)) }
	table["encoding/json.Unmarshal"] = func(b []byte, x any) error { return json.Unmarshal(b, box.Unbox(x)) }
}
