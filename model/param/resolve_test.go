package param

import (
	"slices"
	"testing"
)

func TestResolve(t *testing.T) {
	when := func(kind string) *Condition { return &Condition{Key: "kind", Values: []string{kind}} }
	params := []Param{
		{Key: "size", Type: Float, Default: 1.0, When: when("bag")}, // before the key that it depends on
		{Key: "size", Type: Float, Default: 2.0, When: when("file")},
		{Key: "kind", Type: String, Default: "bag"},
		{Key: "name", Type: String, When: when("file"), Implies: map[string]string{"kind": "file"}},
		{Key: "own.*", Type: Any},
	}
	resolver := NewResolver(params, []string{"size", "kind", "name", "own.x"})
	for _, c := range []struct {
		given map[string]any
		want  []any
	}{
		{nil, []any{1.0, "bag", nil, nil}},
		{map[string]any{"size": 5, "own.x": 5}, []any{5.0, "bag", nil, int64(5)}},
		{map[string]any{"name": "a"}, []any{2.0, "file", "a", nil}},
		{map[string]any{"name": "a", "kind": "bag"}, []any{1.0, "bag", nil, nil}},
	} {
		if got, err := resolver.Resolve(c.given); err != nil || !slices.Equal(got.Slots, c.want) {
			t.Errorf("%v: got %v, %v; want %v", c.given, got.Slots, err, c.want)
		}
	}
	if _, err := resolver.Resolve(map[string]any{"size": "big"}); err == nil {
		t.Error("text was taken for a number")
	}
}
