package schema

import "encoding/json"

// JSONArray spells a list as SQL's json_each reads it. A nil list is empty.
func JSONArray[T ~int | ~int64 | ~string](values []T) string {
	if values == nil {
		return "[]"
	}
	text, _ := json.Marshal(values) // numbers and text always can be
	return string(text)
}
