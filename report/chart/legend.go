package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// key is one entry of the legend, with the first layer that gives it each part of its swatch.
type key struct {
	name                string
	block, line, marked *layer
}

func (l *layout) keys() []key {
	var keys []key
	for _, s := range l.scenes {
		for _, part := range s.layers {
			if part.name == "" {
				continue
			}
			i := slices.IndexFunc(keys, func(k key) bool { return k.name == part.name })
			if i < 0 {
				i, keys = len(keys), append(keys, key{name: part.name})
			}
			k := &keys[i]
			switch part.form {
			case curve, stairs, level:
				k.line, k.block = cmp.Or(k.line, &part), nil // its band needs no key
			case bars, quartiles, boxes, areas:
				k.block = cmp.Or(k.block, &part)
			}
			if part.radius > 0 {
				k.marked = cmp.Or(k.marked, &part)
			}
		}
	}
	return keys
}

func (k key) indent() vg.Length {
	if k == (key{name: k.name}) {
		return 0
	}
	return swatchWidth + 4
}

// drawSwatch shows a key's layers in miniature.
func (k key) drawSwatch(c draw.Canvas) {
	if k.block != nil {
		block := draw.Crop(c, 3, -3, 2.5, -2.5)
		(&plotter.BarChart{Color: k.block.fill(), LineStyle: k.block.outline()}).Thumbnail(&block)
	}
	if k.line != nil {
		(&plotter.Line{LineStyle: k.line.line()}).Thumbnail(&c)
	}
	if k.marked != nil {
		(&plotter.Scatter{GlyphStyle: k.marked.badge()}).Thumbnail(&c)
	}
}
