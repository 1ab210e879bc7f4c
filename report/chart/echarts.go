package chart

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"
)

// pixelsPerPoint is the size at which a page shows a figure.
const pixelsPerPoint = 1.5

// liveChart is what the page's script reads; its type definitions mirror these.
type liveChart struct {
	Columns int `json:"columns"`
	// Wide charts scroll on a narrow screen rather than shrink.
	Wide   bool        `json:"wide"`
	Panels []livePanel `json:"panels"`
}

type livePanel struct {
	Title  string         `json:"title"`
	Height float64        `json:"height"`
	Option map[string]any `json:"option"`
	// The rest is what go-echarts cannot say, or says only through script.
	X      liveAxis    `json:"x"`
	Y      liveAxis    `json:"y"`
	Layers []liveLayer `json:"layers"`
}

type liveAxis struct {
	Ticks []float64 `json:"ticks"`
	Names []string  `json:"names"`
	Fixed bool      `json:"fixed"`
}

// liveLayer describes the series at the same position in the option.
type liveLayer struct {
	Form    form      `json:"form"`
	Colour  string    `json:"colour"`
	Opacity float64   `json:"opacity"`
	Size    float64   `json:"size"`
	Dash    []float64 `json:"dash,omitempty"`
	Edge    string    `json:"edge,omitempty"`
	Align   float64   `json:"align"`
	Lift    float64   `json:"lift"`
}

// liveShape is an ECharts data item, with fields of ours.
type liveShape struct {
	// Value is the first point, and Rest has x and y of each other point in turn.
	// ECharts would make a dimension of every number in Value, which is slow.
	Value []json.Number `json:"value"`
	Rest  []json.Number `json:"rest,omitempty"`
	Tip   string        `json:"tip,omitempty"`
	Text  string        `json:"text,omitempty"`
	Fill  string        `json:"fill,omitempty"`
	Ink   string        `json:"ink,omitempty"`
}

// live never uses go-echarts' own renderer, which lets text become script.
func (l *layout) live() ([]byte, error) {
	out := liveChart{Columns: l.columns, Wide: l.Kind == Tree}
	for nth, s := range l.scenes {
		panel := livePanel{Title: s.title, Height: l.panelHeight(nth) * pixelsPerPoint, X: s.x.live(), Y: s.y.live()}
		option := charts.NewCustom()
		trigger := "item"
		if l.Kind == Line || l.Kind == Steps {
			trigger = "axis"
		}
		option.SetGlobalOptions(
			charts.WithAnimation(false),
			charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
			charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: trigger}))
		for _, layer := range s.layers {
			option.MultiSeries = append(option.MultiSeries, layer.series())
			panel.Layers = append(panel.Layers, layer.live())
		}
		option.Validate()
		panel.Option = option.JSON()
		// Both axes take the same options, but go-echarts' y axis lacks some.
		panel.Option["xAxis"], panel.Option["yAxis"] = s.x.option(!s.x.bare), s.y.option(false)
		out.Panels = append(out.Panels, panel)
	}
	return json.Marshal(out)
}

func (s *scale) option(line bool) opts.XAxis {
	kind := "value"
	if s.Log {
		kind = "log"
	}
	yes := opts.Bool(true)
	return opts.XAxis{
		Type: kind, Name: s.Label, NameLocation: "middle",
		Min: s.min, Max: s.max, Scale: yes, Inverse: opts.Bool(s.reversed),
		AxisLine: &opts.AxisLine{
			Show: opts.Bool(line), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: grey},
		},
		AxisLabel: &opts.AxisLabel{
			Show: opts.Bool(len(s.ticks) > 0), Color: muted, ShowMinLabel: yes, ShowMaxLabel: yes,
		},
		SplitLine: &opts.SplitLine{Show: opts.Bool(!s.fixed), LineStyle: &opts.LineStyle{Color: faint}},
	}
}

func (s *scale) live() liveAxis {
	axis := liveAxis{Ticks: []float64{}, Names: []string{}, Fixed: s.fixed}
	for _, t := range s.ticks {
		axis.Ticks = append(axis.Ticks, t.at)
		axis.Names = append(axis.Names, t.label)
	}
	return axis
}

func (l layer) live() liveLayer {
	out := liveLayer{
		Form: l.form, Colour: l.colour, Opacity: 1 - l.transparency, Edge: l.edge, Align: l.align,
		Size: l.size * pixelsPerPoint, Lift: l.lift * pixelsPerPoint,
	}
	for _, length := range l.dash {
		out.Dash = append(out.Dash, length*pixelsPerPoint)
	}
	return out
}

func (l layer) series() charts.SingleSeries {
	items := make([]liveShape, len(l.shapes))
	for i, sh := range l.shapes {
		items[i] = liveShape{Tip: sh.tip, Text: sh.text, Fill: sh.fill}
		if l.form == boxes && sh.text != "" {
			items[i].Ink = readableOn(cmp.Or(sh.fill, l.colour))
		}
		var numbers []json.Number
		for _, p := range sh.at {
			numbers = append(numbers, coordinate(p.x), coordinate(p.y))
		}
		items[i].Value, items[i].Rest = numbers[:2], numbers[2:]
	}
	series := charts.SingleSeries{Name: l.name, Type: types.ChartCustom, Data: items}
	switch l.form {
	case dots:
		series.Type = types.ChartScatter
		series.Symbol = l.marker.symbol()
		series.SymbolKeepAspect = opts.Bool(true)
		series.SymbolSize = 2.3 * l.size * pixelsPerPoint
	case hoverPoints: // the axis's tip finds them with no element drawn, and there are thousands
		series.Type, series.Symbol = types.ChartScatter, "none"
	}
	return series
}

func coordinate(v float64) json.Number { return json.Number(strconv.FormatFloat(v, 'g', 10, 64)) }

func (m marker) symbol() string {
	if m == circle {
		return "circle"
	}
	var corners []string
	for _, p := range m.outline() {
		corners = append(corners, fmt.Sprintf("%.2f %.2f", p.x, -p.y))
	}
	return "path://M" + strings.Join(corners, "L") + "Z"
}
