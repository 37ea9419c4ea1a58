package boundary

import (
	"encoding/json"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

func addJSON(table map[string]any) {
	table["encoding/json.Marshal"] = func(x any) ([]byte, error) { return json.Marshal(box.ForJSON(x)) }
	table["encoding/json.MarshalIndent"] = func(x any, prefix, indent string) ([]byte, error) {
		return json.MarshalIndent(box.ForJSON(x), prefix, indent)
	}
	table["encoding/json.Encoder.Encode"] = func(e *json.Encoder, x any) error { return e.Encode(box.ForJSON(x)) }
	table["encoding/json.Decoder.Decode"] = func(d *json.Decoder, x any) error { return box.DecodeJSON(x, d.Decode) }
	table["encoding/json.Unmarshal"] = func(data []byte, x any) error {
		return box.DecodeJSON(x, func(target any) error { return json.Unmarshal(data, target) })
	}
}
