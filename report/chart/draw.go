package chart

import (
	"fmt"

	"gonum.org/v1/plot/vg/draw"
)

// Drawing is a chart, drawn in every form.
type Drawing struct {
	// SVG is an svg element, which is also a valid file.
	SVG, PDF []byte
	// Live is JSON for the page's script, with ECharts' options.
	Live []byte
	// Notes say how the data was aggregated.
	Notes []string
}

// Draw lays a chart out and renders it. The same chart gives the same bytes.
func Draw(c *Chart, palette Palette) (*Drawing, error) {
	l, err := arrange(c, palette)
	if err != nil {
		return nil, err
	}
	f := &Drawing{Notes: l.notes}
	keys := l.keys()
	screen := newStaticFigure(l, keys, forScreen, false)
	f.SVG = svg(screen.width(), screen.height(), func(c draw.Canvas) {
		c.SetColor(rgba(paper, 0))
		c.Fill(c.Path())
		screen.draw(c)
	})

	printed := newStaticFigure(l, keys, forPrint, l.fitsColumn(keys))
	document := newPDF(printed.width(), printed.height())
	printed.draw(draw.NewCanvas(document, printed.width(), printed.height()))
	if f.PDF, err = document.bytes(); err != nil {
		return nil, fmt.Errorf("making the PDF: %w", err)
	}
	if f.Live, err = l.live(keys); err != nil {
		return nil, fmt.Errorf("making the live chart: %w", err)
	}
	return f, nil
}
