package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

type liveSeries struct {
	charts.SingleSeries
	Form form `json:"form"`
	// A Silent series has no tips. In any other, an item's name is its tip.
	Silent bool      `json:"silent"`
	Dash   []float64 `json:"dash,omitempty"`
	Lift   float64   `json:"lift,omitempty"`
	// Span is its least and greatest y, if the axis should fit the series that are not hidden.
	Span []float64 `json:"span,omitempty"`
}

// liveItem is an item that has text on it, or several points.
type liveItem struct {
	Name string `json:"name,omitempty"`
	// Value is the first point, and Rest has x and y of each other point in turn.
	// ECharts would make a dimension of every number in Value, which is slow.
	Value []any     `json:"value"`
	Rest  []float64 `json:"rest,omitempty"`
	Text  string    `json:"text,omitempty"`
	Fill  string    `json:"fill,omitempty"`
	Ink   string    `json:"ink,omitempty"`
}

// add styles the one series of a chart, and moves it into the plot.
func (p *livePlot) add(l layer, one charts.MultiSeries) *liveSeries {
	series := liveSeries{
		SingleSeries: one[0], Form: l.form, Lift: l.lift * pixelsPerPoint,
		Silent: !slices.ContainsFunc(l.shapes, func(sh shape) bool { return sh.tip != "" }),
		Dash:   each(l.dash, func(length float64) float64 { return length * pixelsPerPoint }),
	}
	series.ItemStyle = &opts.ItemStyle{Color: l.colour, Opacity: opts.Float(float32(1 - l.transparency))}
	if l.edge != "" {
		series.ItemStyle.BorderColor, series.ItemStyle.BorderWidth = l.edge, .8
	}
	series.LineStyle = &opts.LineStyle{Color: l.colour, Width: float32(l.width * pixelsPerPoint)}
	series.Symbol, series.SymbolKeepAspect = "path://"+l.marker.path(), opts.Bool(true)
	series.SymbolSize = 2.3 * pixelsPerPoint * l.radius
	p.series = append(p.series, series)
	return &p.series[len(p.series)-1]
}

func (p *livePlot) addLayer(s *scene, l layer, stacked bool) {
	series := p.add(l, l.series(s, stacked))
	encode := &opts.Encode{X: 0, Y: 1, Tooltip: 1}
	if l.form == quartiles {
		encode.Y = []int{1, 2, 3, 4, 5}
	}
	if s.sideways {
		encode.X, encode.Y = encode.Y, encode.X
	}
	series.Encode = encode
	if _, ys := l.coordinates(); !s.y.fixed && !s.sideways && !stacked && slices.ContainsFunc(ys, s.y.shows) {
		low, high := s.y.extent(ys)
		series.Span = []float64{low, high}
	}
	switch {
	case l.form == cells: // coloured by their share of the scale, since go-echarts' limits are float32
		p.SetGlobalOptions(charts.WithVisualMapOpts(opts.VisualMap{
			Type: "continuous", Max: 1, Right: "0", Top: "0", InRange: &opts.VisualMapInRange{Color: heatStops[:]},
			Text: s.heat.ends(), TextStyle: &opts.TextStyle{Color: muted},
		}))
	case l.form == quartiles && s.slots == 1: // ECharts would set the series of one axis side by side
		own := s.x.option(false)
		own.Show, own.Inverse = opts.Bool(false), opts.Bool(s.sideways)
		if s.sideways {
			series.YAxisIndex = len(p.YAxisList)
			p.ExtendYAxis(upright(own))
		} else {
			series.XAxisIndex = len(p.XAxisList)
			p.ExtendXAxis(own)
		}
	}
}

func (l layer) series(s *scene, stacked bool) charts.MultiSeries {
	switch l.form {
	case curve, stairs:
		line := opts.LineChart{ShowSymbol: opts.Bool(l.radius > 0)}
		if l.form == stairs {
			line.Step = "end"
		}
		data := each(l.shapes, func(sh shape) opts.LineData { return opts.LineData{Name: sh.tip, Value: sh.row()} })
		return charts.NewLine().AddSeries(l.name, data, charts.WithLineChartOpts(line)).MultiSeries
	case level:
		return charts.NewLine().AddSeries(l.name, []opts.LineData{}, l.markLine(s.sideways)).MultiSeries
	case dots:
		data := each(l.shapes, func(sh shape) opts.ScatterData {
			return opts.ScatterData{Name: sh.tip, Value: sh.row()}
		})
		return charts.NewScatter().AddSeries(l.name, data).MultiSeries
	case labels:
		position := [...]string{"right", "inside", "left"}[int(2*l.align)]
		return charts.NewScatter().AddSeries(l.name, nil, l.items(s),
			charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Color: l.colour, Position: position}),
			func(series *charts.SingleSeries) {
				series.LabelLayout = &opts.LabelLayout{HideOverlap: opts.Bool(!s.x.fixed)}
			}).MultiSeries
	case bars:
		bar := opts.BarChart{BarWidth: fmt.Sprint(100*s.barWidth(), "%"), BarGap: fmt.Sprint(100*barGap, "%")}
		if stacked {
			bar.Stack = "all"
		} else if s.slots == 1 {
			bar.BarGap = "-100%"
		}
		data := each(l.shapes, func(sh shape) opts.BarData { return l.bar(s, sh) })
		return charts.NewBar().AddSeries(l.name, data, charts.WithBarChartOpts(bar)).MultiSeries
	case quartiles:
		return charts.NewBoxPlot().AddSeries(l.name, each(l.shapes, l.box)).MultiSeries
	case cells:
		return charts.NewHeatMap().AddSeries(l.name, nil, l.items(s)).MultiSeries
	}
	return charts.NewCustom().AddSeries(l.name, nil, l.items(s)).MultiSeries
}

func (l layer) markLine(sideways bool) charts.SeriesOpts {
	at := l.shapes[0].at[0]
	if sideways {
		at.x, at.y = at.y, at.x
	}
	if math.IsNaN(at.y) {
		return charts.WithMarkLineNameXAxisItemOpts(opts.MarkLineNameXAxisItem{XAxis: at.x})
	}
	return charts.WithMarkLineNameYAxisItemOpts(opts.MarkLineNameYAxisItem{YAxis: at.y})
}

// bar has its marker as a label, which follows it when a stack loses a series.
func (l layer) bar(s *scene, sh shape) opts.BarData {
	bar := opts.BarData{Name: sh.tip, Value: sh.row()}
	if sh.fill != "" {
		bar.ItemStyle = &opts.ItemStyle{Color: sh.fill}
	}
	if _, fits := s.foot(sh); fits && l.radius > 0 {
		foot, top := "insideBottom", "insideTop"
		if s.sideways {
			foot, top = "insideLeft", "insideRight"
		}
		if sh.at[0].y < 0 {
			foot = top
		}
		bar.Label = &opts.Label{
			Show: opts.Bool(true), Position: foot, FontSize: 8,
			Formatter: l.marker.letter(), Color: readableOn(cmp.Or(sh.fill, l.colour)),
		}
	}
	return bar
}

func (l layer) box(sh shape) opts.BoxPlotData {
	colour := cmp.Or(sh.fill, l.colour)
	return opts.BoxPlotData{
		Name: sh.tip, Value: append([]float64{sh.at[0].x}, sh.values...),
		ItemStyle: &opts.ItemStyle{
			Color:       fmt.Sprintf("%s%02X", colour, rgba(colour, l.transparency).A),
			BorderColor: colour, BorderWidth: float32(l.width * pixelsPerPoint), Opacity: opts.Float(1),
		},
	}
}

func (l layer) items(s *scene) charts.SeriesOpts {
	items := each(l.shapes, func(sh shape) liveItem {
		item := liveItem{Name: sh.tip, Text: sh.text, Fill: sh.fill, Value: sh.row()}
		if l.form == cells {
			item.Value = append(item.Value, float32(s.heat.share(sh.values[0])))
		} else if l.form == boxes && sh.text != "" {
			item.Ink = readableOn(cmp.Or(sh.fill, l.colour))
		}
		for _, p := range sh.at[1:] {
			item.Rest = append(item.Rest, p.x, p.y)
		}
		return item
	})
	return func(series *charts.SingleSeries) { series.Data = items }
}

// row returns a shape's first point. JSON has null for a gap.
func (sh shape) row() []any {
	if math.IsNaN(sh.at[0].y) {
		return []any{nil, nil}
	}
	return []any{sh.at[0].x, sh.at[0].y}
}
