package chart

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// pixelsPerPoint is the size at which a page shows a figure.
const pixelsPerPoint = 1.5

// liveChart is what a page's script reads; types.d.ts mirrors these types.
// It has an ECharts option for each panel, and one for the legend that they share.
type liveChart struct {
	LegendTitle string         `json:"legendTitle"`
	Legend      map[string]any `json:"legend"`
	Columns     int            `json:"columns"`
	// Wide charts scroll on a narrow screen rather than shrink.
	Wide   bool        `json:"wide"`
	Panels []livePanel `json:"panels"`
}

type livePanel struct {
	Title  string         `json:"title"`
	Height float64        `json:"height"`
	Option map[string]any `json:"option"`
	// Across and Up pair each tick's value or category with its label.
	Across   [][2]any `json:"across"`
	Up       [][2]any `json:"up"`
	Sideways bool     `json:"sideways"`
	// Pitch is the share of a category from one bar to the next, if several share it.
	Pitch float64 `json:"pitch"`
}

// A livePlot gathers go-echarts' series, each with the options that go-echarts lacks.
type livePlot struct {
	*charts.Line
	series []liveSeries
}

func newLivePlot(across, up opts.XAxis, options ...charts.GlobalOpts) *livePlot {
	p := &livePlot{Line: charts.NewLine(), series: []liveSeries{}}
	p.SetGlobalOptions(append(options, charts.WithAnimation(false),
		charts.WithXAxisOpts(across), charts.WithYAxisOpts(upright(up)))...)
	return p
}

// option never passes through go-echarts' own renderer, which lets text become script.
func (p *livePlot) option() map[string]any {
	option := p.JSON()
	option["series"] = p.series
	return option
}

func (l *layout) live(keys []key) ([]byte, error) {
	c := liveChart{LegendTitle: l.Legend, Legend: l.liveLegend(keys), Columns: l.columns, Wide: l.Kind == Tree}
	for nth, s := range l.scenes {
		across, up := s.axes()
		panel := livePanel{
			Title: s.title, Height: (l.rowHeight(nth) - margin) * pixelsPerPoint, Option: l.panelOption(s),
			Across: across.labels(), Up: up.labels(), Sideways: s.sideways,
		}
		if s.slots > 1 {
			panel.Pitch = s.slotWidth
		}
		c.Panels = append(c.Panels, panel)
	}
	return json.Marshal(c)
}

func (l *layout) panelOption(s *scene) map[string]any {
	across, up := s.axes()
	tooltip := opts.Tooltip{Trigger: "item", BackgroundColor: "var(--paper)", BorderColor: "var(--faint)"}
	if l.Kind == Line || l.Kind == Steps {
		tooltip.Trigger = "axis"
	}
	spoken := phrase(": ", fmt.Sprintf("A %s chart", l.Kind), s.title, phrase(" against ", s.y.Label, s.x.Label))
	p := newLivePlot(across.option(!across.bare), up.option(false),
		charts.WithTooltipOpts(tooltip), charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithAriaOpts(&opts.Aria{Enabled: opts.Bool(true), Label: &opts.AriaLabel{Description: spoken}}))
	zoom := opts.DataZoom{Type: "inside", XAxisIndex: "all", FilterMode: "none"}
	if s.sideways {
		zoom.XAxisIndex, zoom.YAxisIndex = nil, "all"
	}
	if l.Kind != Tree {
		p.SetGlobalOptions(charts.WithDataZoomOpts(zoom))
	}
	for _, layer := range s.layers {
		layer.name = l.liveName(layer.name)
		p.addLayer(s, layer, l.Stacked)
	}
	return p.option()
}

// liveName names a layer in full, since ECharts puts that name in its tips.
func (l *layout) liveName(name string) string { return cmp.Or(l.fullLabels[name], name) }

// liveLegend gives each key an empty series, from which ECharts draws its swatch.
func (l *layout) liveLegend(keys []key) map[string]any {
	const block = "path://M-3.6 -2H3.6V2H-3.6Z"
	type entry struct {
		Name      string          `json:"name"`
		Text      string          `json:"text"`
		Icon      string          `json:"icon,omitempty"`
		ItemStyle *opts.ItemStyle `json:"itemStyle,omitempty"`
	}
	unseen := opts.XAxis{Show: opts.Bool(false), Type: "value"}
	p, entries := newLivePlot(unseen, unseen), []entry{}
	for _, k := range keys {
		e, st := entry{Name: l.liveName(k.name), Text: k.name}, cmp.Or(k.block, k.line, k.marked).style
		st.transparency = 0
		switch {
		case k.block != nil && k.marked != nil: // the marker is a hole in the block
			e.Icon = block + k.marked.marker.path()
		case k.block != nil:
			e.Icon = block
		case k.marked == nil:
			e.ItemStyle = &opts.ItemStyle{Opacity: opts.Float(0)}
		case k.line == nil:
			e.Icon = "path://" + st.marker.path()
		}
		entries = append(entries, e)
		p.add(layer{style: st}, charts.NewLine().AddSeries(e.Name, []opts.LineData{},
			charts.WithEmphasisOpts(opts.Emphasis{Focus: "series"})).MultiSeries)
	}
	p.SetGlobalOptions(charts.WithLegendOpts(opts.Legend{
		Data: entries, Left: "0", Top: "0", Padding: []int{3, 0}, ItemWidth: 30, ItemHeight: 12,
		InactiveColor: grey + "90", TextStyle: &opts.TextStyle{Color: ink},
	}))
	return p.option()
}

func (s *scale) option(line bool) opts.XAxis {
	axis := opts.XAxis{
		Type: "value", Name: s.Label, NameLocation: "middle", Min: s.min, Max: s.max, Inverse: opts.Bool(s.reversed),
		AxisLine: &opts.AxisLine{
			Show: opts.Bool(line), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: grey},
		},
		AxisLabel: &opts.AxisLabel{Show: opts.Bool(len(s.ticks) > 0), Color: muted},
		SplitLine: &opts.SplitLine{Show: opts.Bool(!s.fixed), LineStyle: &opts.LineStyle{Color: faint}},
	}
	if s.Log {
		axis.Type = "log"
	}
	if len(s.Categories) > 0 {
		axis.Type, axis.Data, axis.Min, axis.Max = "category", s.Categories, nil, nil
	}
	return axis
}

func upright(x opts.XAxis) opts.YAxis {
	return opts.YAxis{
		Show: x.Show, Type: x.Type, Name: x.Name, NameLocation: x.NameLocation, Data: x.Data, Min: x.Min, Max: x.Max,
		Inverse: x.Inverse, AxisLine: x.AxisLine, AxisLabel: x.AxisLabel, SplitLine: x.SplitLine,
	}
}

func (s *scale) labels() [][2]any {
	return each(s.ticks, func(t tick) [2]any {
		if len(s.Categories) > 0 {
			return [2]any{s.name(t.at), t.label}
		}
		return [2]any{t.at, t.label}
	})
}
