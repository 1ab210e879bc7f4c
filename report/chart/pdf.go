package chart

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is as much of a vg.Canvas as our charts use. Gonum's own PDF canvas
// embeds the whole font, garbles all but Windows-1252 and stamps the time;
// this one embeds the letters used, takes UTF-8 and repeats byte for byte.
type pdfCanvas struct {
	document *fpdf.Fpdf
	height   float64
	colour   color.NRGBA
	width    vg.Length
	dash     []vg.Length
	// operators is reused for each path.
	operators []byte
}

func newPDF(width, height vg.Length) *pdfCanvas {
	size := fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}
	document := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	document.SetCreationDate(time.Unix(0, 0).UTC())
	document.SetModificationDate(time.Unix(0, 0).UTC())
	document.SetCatalogSort(true)
	document.AddUTF8FontFromBytes(sans.Name(), "", liberationsansregular.TTF)
	document.AddPage()
	document.SetLineJoinStyle("round")
	return &pdfCanvas{document: document, height: height.Points()}
}

func (c *pdfCanvas) bytes() ([]byte, error) {
	var file bytes.Buffer
	err := c.document.Output(&file)
	return file.Bytes(), err
}

func (c *pdfCanvas) SetLineWidth(width vg.Length)              { c.width = width }
func (c *pdfCanvas) SetLineDash(dash []vg.Length, _ vg.Length) { c.dash = dash }
func (c *pdfCanvas) SetColor(colour color.Color) {
	c.colour = color.NRGBAModel.Convert(cmp.Or[color.Color](colour, color.Black)).(color.NRGBA)
}

func (c *pdfCanvas) Push() { c.document.TransformBegin() }
func (c *pdfCanvas) Pop()  { c.document.TransformEnd() }

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.document.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.document.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.document.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.document.SetErrorf("charts have no images")
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.begin("rg")
	c.flush()
	c.document.SetFont(sans.Name(), "", face.Font.Size.Points())
	c.document.Text(at.X.Points(), c.height-at.Y.Points(), text)
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.begin("rg")
	c.trace(path, "f")
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.width <= 0 || c.colour.A == 0 {
		return
	}
	c.begin("RG")
	c.emit("w [", c.width)
	c.emit("] 0 d", c.dash...)
	c.trace(path, "S")
}

// begin sets the colour, for filling (rg) or stroking (RG).
func (c *pdfCanvas) begin(operator string) {
	alpha := float64(c.colour.A) / 255
	if current, _ := c.document.GetAlpha(); current != alpha {
		c.document.SetAlpha(alpha, "Normal")
	}
	c.emit(operator, vg.Length(c.colour.R)/255, vg.Length(c.colour.G)/255, vg.Length(c.colour.B)/255)
}

func (c *pdfCanvas) trace(path vg.Path, operator string) {
	for _, step := range path {
		switch at := step.Pos; step.Type {
		case vg.MoveComp:
			c.emit("m", at.X, at.Y)
		case vg.LineComp:
			c.emit("l", at.X, at.Y)
		case vg.ArcComp:
			// Our only arcs are whole circles: four Bézier curves, starting from the right.
			const bulge = .5523
			x, y := step.Radius, vg.Length(0)
			for range 4 {
				c.emit("c", at.X+x-bulge*y, at.Y+y+bulge*x, at.X-y+bulge*x, at.Y+x+bulge*y, at.X-y, at.Y+x)
				x, y = -y, x
			}
		case vg.CloseComp:
			c.emit("h")
		}
	}
	c.emit(operator)
	c.flush()
}

func (c *pdfCanvas) emit(operator string, operands ...vg.Length) {
	for _, operand := range operands {
		c.operators = append(strconv.AppendFloat(c.operators, math.Round(operand.Points()*1000)/1000, 'f', -1, 64), ' ')
	}
	c.operators = append(append(c.operators, operator...), ' ')
}

func (c *pdfCanvas) flush() {
	c.document.RawWriteStr(string(c.operators))
	c.operators = c.operators[:0]
}
