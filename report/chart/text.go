package chart

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

// A textHandler measures and writes text. It is gonum's plain handler, but spells each string for its medium first.
type textHandler struct {
	text.Plain
	spell func(string) string
}

func (h textHandler) Lines(s string) []string { return []string{s} }

func (h textHandler) Box(s string, f font.Font) (width, height, depth vg.Length) {
	return h.Plain.Box(h.spell(s), f)
}

func (h textHandler) Draw(c vg.Canvas, s string, st text.Style, at vg.Point) {
	h.Plain.Draw(c, h.spell(s), st, at)
}

func (h textHandler) font(colour string, size vg.Length) text.Style {
	return text.Style{Color: rgba(colour, 0), Font: font.From(sans, size), Handler: h}
}

func (h textHandler) restyle(st *text.Style, colour string) {
	st.Color = rgba(colour, 0)
	st.Font = font.From(sans, fontSize)
	st.Handler = h
}

// write centres a line of text on a point's height, and aligns it as style.align says.
func (h textHandler) write(c draw.Canvas, at vg.Point, s, colour string, align float64) {
	st := h.font(colour, fontSize)
	st.XAlign, st.YAlign = text.XAlignment(-align), text.YCenter
	at.Y += 1.2 // the capitals' centre lies above the line's
	c.FillText(st, at, s)
}

// forScreen replaces what XML cannot hold. The reader's fonts supply the letters.
func forScreen(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, s)
}

// forPrint writes the code point of each letter that the embedded font lacks,
// so that different names stay different. It has Latin, Greek and Cyrillic.
func forPrint(s string) string {
	face := font.DefaultCache.Lookup(sans, 1).Face
	var buffer sfnt.Buffer
	var spelt strings.Builder
	for _, r := range forScreen(s) {
		if glyph, err := face.GlyphIndex(&buffer, r); err != nil || glyph == 0 || r > 0xFFFF {
			fmt.Fprintf(&spelt, "[%U]", r)
		} else {
			spelt.WriteRune(r)
		}
	}
	return spelt.String()
}
