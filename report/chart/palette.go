package chart

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"
)

// The neutral colours, which a page's dark mode replaces; see ThemeCSS.
const (
	ink   = "#1F2933"
	muted = "#5B6672"
	faint = "#E3E7EB"
	paper = "#FEFEFE"
)

// Colours for text on a coloured box, which stay the same in dark mode.
const (
	black = "#111111"
	white = "#FFFFFF"
)

// Okabe and Ito's colours, which stay apart under every common kind of colour
// blindness and show on both light and dark pages.
const (
	blue      = "#0072B2"
	orange    = "#E69F00"
	green     = "#009E73"
	vermilion = "#D55E00"
	pink      = "#CC79A7"
	sky       = "#56B4E9"
	grey      = "#848D97"
)

// Further colours, for charts of many series.
const (
	purple = "#AA4499"
	olive  = "#999933"
	brown  = "#96694B"
)

// With seven markers and six dashes, the first 42 lines differ without their colours.
var (
	colours = [...]string{blue, orange, green, vermilion, pink, sky, purple, grey, olive, brown}
	markers = [...]marker{circle, square, triangle, diamond, wedge, plus, cross}
	dashes  = [...][]float64{nil, {5, 2.5}, {1.5, 2}, {7, 2, 1.5, 2}, {10, 3}, {3, 3}}
)

// ThemeCSS returns the rules that recolour charts, static or live, with a
// page's --ink, --muted, --faint, --paper and --blue properties.
func ThemeCSS() string {
	var css strings.Builder
	for _, c := range [][2]string{{"ink", ink}, {"muted", muted}, {"faint", faint}, {"paper", paper}, {"blue", blue}} {
		for _, paint := range []string{"fill", "stroke"} {
			const rule = `svg [%[1]s="%[2]s" i], svg [style*="%[1]s:%[2]s"] { %[1]s: var(--%[3]s) !important }` + "\n"
			fmt.Fprintf(&css, rule, paint, c[1], c[0])
		}
	}
	return css.String()
}

// Palette remembers the look of each series, by legend and then by name, so that
// a scheduler is drawn alike in every chart of a page.
type Palette map[string]map[string]look

// A look indexes the colours, and with its order the markers and dashes.
type look struct{ colour, order int }

// admit gives a look to each of a chart's series that has none yet. The first
// with a Hue gets that colour, unless another series has it and some are free.
func (p Palette) admit(legend string, all []Series) {
	if p[legend] == nil {
		p[legend] = map[string]look{}
	}
	known := p[legend]
	var taken [len(colours)]bool
	var newcomers []Series
	shown, hues := map[string]bool{}, map[int]bool{0: true}
	for _, series := range all {
		if own, seen := known[series.Name]; seen {
			taken[own.colour] = true
		} else if series.Name != "" && !shown[series.Name] {
			newcomers = append(newcomers, series)
		}
		shown[series.Name] = true
	}
	var displaced []string
	for _, series := range newcomers {
		own := look{colour: len(known) % len(colours), order: len(known)}
		if !hues[series.Hue] {
			own.colour, hues[series.Hue] = colourOf(series.Hue), true
		}
		if taken[own.colour] && len(shown) <= len(colours) {
			displaced = append(displaced, series.Name)
		}
		known[series.Name], taken[own.colour] = own, true
	}
	for _, name := range displaced {
		free := slices.Index(taken[:], false)
		known[name], taken[free] = look{free, known[name].order}, true
	}
}

func colourOf(hue int) int { return max(0, hue-1) % len(colours) }

func (p Palette) look(legend string, series Series) look {
	if series.Name == "" {
		return look{colour: colourOf(series.Hue)}
	}
	return p[legend][series.Name]
}

// heatStops fall steadily in lightness, from pale yellow to deep blue.
var heatStops = [...]string{"#FBF7CF", "#BFE3B4", "#5DBDBF", "#2585B8", "#23479A", "#14215B"}

// heat returns the colour of a share from 0 to 1.
func heat(share float64) string {
	position := min(max(share, 0), 1) * float64(len(heatStops)-1)
	i := min(int(position), len(heatStops)-2)
	from, to := rgba(heatStops[i], 0), rgba(heatStops[i+1], 0)
	mix := func(a, b uint8) int { return int(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	return fmt.Sprintf("#%02X%02X%02X", mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B))
}

// readableOn returns the colour for text on a background.
func readableOn(background string) string {
	if color.GrayModel.Convert(rgba(background, 0)).(color.Gray).Y > 135 {
		return black
	}
	return white
}

func rgba(hex string, transparency float64) color.NRGBA {
	rgb, _ := strconv.ParseUint(hex[1:], 16, 24) // all colours are ours
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: uint8(255 * (1 - transparency))}
}
