package chart

import (
	"bytes"
	"fmt"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgCanvas notes the width that the layout allowed for each text.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

// svg returns an svg element. Each text is held to its width, so that the
// layout survives on a machine that has other fonts.
func svg(width, height vg.Length, paint func(draw.Canvas)) []byte {
	canvas := &svgCanvas{Canvas: vgsvg.New(width, height)}
	paint(draw.New(canvas))
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a buffer cannot fail
	element := bytes.ReplaceAll(file.Bytes()[bytes.Index(file.Bytes(), []byte("<svg")):],
		[]byte(`"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`),
		[]byte(`"font-family:Arial,Helvetica,sans-serif;`))
	parts := bytes.Split(element, []byte("<text "))
	out := bytes.Clone(parts[0])
	for i, part := range parts[1:] {
		out = fmt.Appendf(out, `<text textLength="%.1f" lengthAdjust="spacingAndGlyphs" %s`, canvas.widths[i], part)
	}
	return out
}
