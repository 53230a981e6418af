package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cluedb/cluedb/shell/internal/display"
)

// appendJSON adds a value's JSON to b, with the characters that could command a terminal escaped.
func appendJSON(b []byte, value json.Marshaler) ([]byte, error) {
	encoded, err := value.MarshalJSON()
	for {
		i := bytes.IndexFunc(encoded, display.Unsafe)
		if i < 0 {
			return append(b, encoded...), err
		}
		r, size := utf8.DecodeRune(encoded[i:])
		b, encoded = append(b, encoded[:i]...), encoded[i+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			b = fmt.Appendf(b, `\u%04x`, unit)
		}
	}
}

// rowsStart opens a result. The rows follow it one by one, and then the rest of the object.
const rowsStart = `{"rows":[`
