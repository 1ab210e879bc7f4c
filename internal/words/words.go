// Package words shapes English text for labels and messages.
package words

import (
	"unicode"
	"unicode/utf8"
)

// Capitalised returns a text with its first letter in upper case.
func Capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if !unicode.IsLower(first) {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Sentence capitalises a text, and ends it with a full stop.
func Sentence(text string) string { return Capitalised(text) + "." }
