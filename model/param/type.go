package param

import "fmt"

// Type is the type of a parameter or metric.
type Type string

// The types, each with the Go type that holds its values.
const (
	Bool    Type = "bool"    // bool
	Int     Type = "int"     // int64
	Float   Type = "float"   // float64
	String  Type = "string"  // string
	Strings Type = "strings" // []string
	Path    Type = "file"    // *File
	Paths   Type = "files"   // []*File
	// Any belongs to a wildcard whose type is decided by the values that a sweep gives.
	Any Type = "any"
)

// TypeOf returns the type that is held in a value's Go type, or "".
func TypeOf(value any) Type {
	switch value.(type) {
	case bool:
		return Bool
	case int64:
		return Int
	case float64:
		return Float
	case string:
		return String
	case []string:
		return Strings
	case *File:
		return Path
	case []*File:
		return Paths
	}
	return ""
}

// Convert gives a Go value the form in which the type holds it, so that 5 may stand for 5.0.
func (t Type) Convert(value any) (any, error) {
	if whole, isInt := value.(int); isInt {
		value = int64(whole)
	}
	if whole, isInt := value.(int64); isInt && t == Float {
		value = float64(whole)
	}
	if value != nil && t != Any && TypeOf(value) != t {
		return nil, fmt.Errorf("%v is not of the type %q", value, t)
	}
	return value, nil
}
