package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridsweep/gridsweep/model/param"
)

// maxJSONBytes is lower than other limits because a document is held whole.
const maxJSONBytes = 1 << 30

// DecodeJSON reads the text into a value, matching names whatever their case.
func (t *Text) DecodeJSON(into any) error {
	t.limit, t.valueEnd = maxJSONBytes, []byte(",")
	if t.file.Size > t.limit {
		return param.ErrorAt(t.Path, 0, "%v", errTooLarge(t.limit))
	}
	err := json.UnmarshalRead(t, into, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	var syntax *jsontext.SyntacticError
	var semantic *json.SemanticError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return param.ErrorAt(t.Path, t.lineAt(t.delivered-1), "the JSON stops early; is the file truncated?")
	case errors.As(err, &syntax):
		return param.ErrorAt(t.Path, t.lineAt(syntax.ByteOffset), "this is not valid JSON: %v", syntax.Err)
	case errors.As(err, &semantic):
		return t.ErrorAt(string(semantic.JSONPointer), "%s", describe(semantic))
	case errors.Unwrap(err) != nil:
		err = errors.Unwrap(err)
	}
	return param.ErrorAt(t.Path, 0, "%v", err)
}

func describe(e *json.SemanticError) string {
	if e.Err != nil {
		return e.Err.Error()
	}
	switch e.GoType.Kind() {
	case reflect.Float64:
		return "a number is expected here, without quotes"
	case reflect.String:
		return "text is expected here"
	case reflect.Slice:
		return "a list is expected here"
	}
	return "an object is expected here"
}

// ErrorAt returns a fault in the JSON value that a pointer such as /jobs/3
// names. It reads the file again to find the line.
func (t *Text) ErrorAt(pointer, format string, args ...any) error {
	line := 0
	if again, err := Open(t.file); err == nil {
		defer again.Close()
		d := jsontext.NewDecoder(again, jsontext.AllowInvalidUTF8(true))
		for line == 0 && err == nil {
			if _, err = d.ReadToken(); err == nil && strings.EqualFold(string(d.StackPointer()), pointer) {
				line = t.lineAt(d.InputOffset())
			}
		}
	}
	place := strings.TrimPrefix(pointer+": ", ": ")
	return param.ErrorAt(t.Path, line, "%s%s", place, fmt.Sprintf(format, args...))
}

func (t *Text) lineAt(offset int64) int {
	again, err := Open(t.file)
	if err != nil {
		return 0
	}
	defer again.Close()
	line := 1
	buffer := make([]byte, bufferBytes)
	before := io.LimitReader(again, offset)
	for err == nil {
		var n int
		n, err = before.Read(buffer)
		line += bytes.Count(buffer[:n], []byte("\n"))
	}
	return line
}

// Items is a JSON list whose items are checked one by one, so that a bad file
// is refused before it fills memory.
type Items[T interface{ Check() error }] []T

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (items *Items[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if *items = nil; d.PeekKind() == '[' {
		*items = Items[T]{}
	}
	return Each[T](func(item *T) error {
		*items = append(*items, *item)
		return nil
	}).UnmarshalJSONFrom(d)
}

// Each is a JSON list that is not kept. The function takes each item once that is checked.
type Each[T interface{ Check() error }] func(item *T) error

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (take Each[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' { // null, or a fault
		return json.UnmarshalDecode(d, new([]T))
	}
	_, err := d.ReadToken()
	item := new(T)
	for err == nil && d.PeekKind() != ']' {
		*item = *new(T)
		if err := json.UnmarshalDecode(d, item); err != nil {
			return err
		}
		fault := (*item).Check()
		if fault == nil {
			fault = take(item)
		}
		if fault != nil {
			return &json.SemanticError{JSONPointer: d.StackPointer(), Err: fault}
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// ID is a JSON string or number that names something.
type ID string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (id *ID) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '0' {
		return json.UnmarshalDecode(d, (*string)(id))
	}
	number, err := d.ReadValue()
	*id = ID(number)
	return err
}

// Others collects the keys of a JSON object that its struct does not name.
type Others map[string]Skipped

// Skipped takes any JSON value, and says only that there was one. A field of this
// type spares a key that every item has the cost of Others.
type Skipped bool

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Skipped) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*s = true
	return d.SkipValue()
}

// Remark returns a remark on the keys that had a value, but for those that only describe, which
// are listed with spaces between them.
func (o Others) Remark(descriptive string) string {
	skipped := strings.Fields(strings.ToLower(descriptive))
	return NotUsed("key", slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(key string) bool {
		return !bool(o[key]) || slices.Contains(skipped, Fold(key))
	}))
}

// RefuseNear fails if a key is nearly one of the names.
func (o Others) RefuseNear(names ...string) error { return RefuseNearKey(o, names...) }

// RefuseNearKey is RefuseNear for keys whose values are kept.
func RefuseNearKey[V any](o map[string]V, names ...string) error {
	if len(o) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		for _, name := range names {
			if isMisspelling(strings.ToLower(key), strings.ToLower(name)) {
				return fmt.Errorf("unknown key %s; did you mean %s?", Quote(key), name)
			}
		}
	}
	return nil
}
