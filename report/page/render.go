package page

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/report/chart"
)

// openNotes is how many of an item's notes stay in view when it has many.
const openNotes = 3

// Once a page holds about fullPage bytes of tables and charts, further charts
// are linked as pictures, and further tables show only their first rows.
const (
	fullPage     = 3 << 20
	bytesPerCell = 150
)

// pageView is a page as its template needs it.
type pageView struct {
	*Page
	Items   []itemView
	Library *script
}

type itemView struct {
	Item
	ID string
	// Nested says that a heading comes before the item.
	Nested bool
	Table  *tableView
	Drawn  *chart.Drawing
	// Data is the start of a chart's data.
	Data *tableView
	// Picture is the address of a chart that is not in the page.
	Picture   string
	Downloads []download
	// MoreNotes are folded away.
	MoreNotes []string
}

type download struct{ Format, Path string }

type renderer struct {
	palette chart.Palette
	files   []File
	// size estimates the page's bytes so far.
	size int
}

// Render returns a page's downloads and, last, the page.
func Render(p *Page) ([]File, error) {
	r := &renderer{palette: chart.Palette{}}
	view := pageView{Page: p}
	nested := false
	for i, id := range p.itemNames() {
		item := p.Items[i]
		shown, err := r.item(item, id)
		if err != nil {
			return nil, fmt.Errorf("drawing %q: %w", item.Title, err)
		}
		if len(shown.Notes) > openNotes+2 {
			shown.Notes, shown.MoreNotes = shown.Notes[:openNotes], shown.Notes[openNotes:]
		}
		shown.Nested = nested && !shown.IsHeading()
		nested = nested || shown.IsHeading()
		view.Items = append(view.Items, shown)
	}
	if slices.ContainsFunc(p.Items, func(item Item) bool { return item.Chart != nil }) {
		library, files := echarts()
		view.Library = &library
		r.files = append(r.files, files...)
	}
	html, err := execute("page", view)
	return append(r.files, File{Name, html}), err
}

// IsHeading reports whether the item starts a section.
func (v itemView) IsHeading() bool {
	return v.Title != "" && v.Item.Table == nil && v.Chart == nil && v.Claim == nil
}

func (r *renderer) item(item Item, id string) (itemView, error) {
	view := itemView{Item: item, ID: id}
	if table := item.Table; table != nil {
		whole := layOut(table, view.ID, wholeRows)
		r.offer(&view, "CSV", ".csv", tableCSV(table))
		r.offer(&view, "LaTeX", ".tex", tableLaTeX(whole, item))
		view.Table = r.shown(table, whole)
	}
	if item.Chart == nil {
		return view, nil
	}
	drawing, err := chart.Draw(item.Chart, r.palette)
	if err != nil {
		return view, err
	}
	r.offer(&view, "SVG", ".svg", drawing.SVG)
	r.offer(&view, "PDF", ".pdf", drawing.PDF)
	if data, file := chartData(item.Chart.Data()); len(data.Rows) > 0 {
		r.offer(&view, "CSV", ".csv", file)
		view.Data = r.shown(data, layOut(data, view.ID, wholeRows))
	}
	view.Notes = slices.Concat(drawing.Notes, item.Notes)
	if r.size > fullPage {
		view.Picture = Downloads + "/" + view.ID + ".svg"
		return view, nil
	}
	r.size += len(drawing.SVG) + len(drawing.Live)
	view.Drawn = drawing
	return view, nil
}

// shown returns a table's layout, or a shorter one if the page is full.
func (r *renderer) shown(table *Table, view *tableView) *tableView {
	if r.size > fullPage {
		view = layOut(table, view.ID, table.rowsOnFullPage())
	}
	r.size += bytesPerCell * len(view.Rows) * len(view.Columns)
	return view
}

func (r *renderer) offer(view *itemView, format, extension string, data []byte) {
	path := Downloads + "/" + view.ID + extension
	r.files = append(r.files, File{path, data})
	view.Downloads = append(view.Downloads, download{format, path})
}
