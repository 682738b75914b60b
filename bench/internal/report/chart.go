package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
)

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Parse(chartSource))

// The plot's edges and the heights of its parts, in pixels.
const (
	plotLeft, plotRight = 490, 850
	chartTop            = 76
	panelTop, rowHeight = 44, 18
)

// A panel is a set of bars on a logarithmic axis, each from 1 to its ratio.
type panel struct {
	Title     string
	Y, Height int
	Bars      []bar
	low, high float64 // the axis's ends, as powers of two
}

type bar struct {
	Title, Against string
	Ratio, Limit   float64
	Missed         bool
}

// WriteSVG draws the ratios of r, each with its limit.
func (r *Report) WriteSVG(w io.Writer) error {
	var beside, java []*panel
	for _, row := range r.Ratios {
		if len(beside) == 0 || beside[len(beside)-1].Title != row.Group {
			beside = append(beside, &panel{Title: row.Group})
		}
		p := beside[len(beside)-1]
		p.Bars = append(p.Bars, r.bar(row.Title, row.Baseline, row.Ratio, row.Limit, row.met()))
	}
	if len(r.HotSpot) > 0 {
		platform, virtual := &panel{Title: "Beside HotSpot's platform threads"}, &panel{Title: "Beside HotSpot's virtual threads"}
		for _, row := range r.HotSpot {
			add := func(p *panel, rival Rival) {
				p.Bars = append(p.Bars, r.bar(row.Title, number(rival.Nanos)+" ns", rival.Ratio, row.limit(), row.met(rival)))
			}
			add(platform, row.Platform)
			add(virtual, row.Virtual)
		}
		java = []*panel{platform, virtual}
	}
	shareAxis(beside)
	shareAxis(java)

	y := chartTop
	for _, p := range slices.Concat(beside, java) {
		p.Y, p.Height = y+panelTop, len(p.Bars)*rowHeight
		y = p.Y + p.Height
	}
	return chartTemplate.Execute(w, struct {
		Setting Setting
		Height  int
		Panels  []*panel
	}{r.Setting, y + rowHeight, slices.Concat(beside, java)})
}

func (r *Report) bar(title, against string, ratio, limit float64, met bool) bar {
	if !r.judgesTime() {
		limit, met = 0, true
	}
	return bar{title, against, ratio, limit, !met}
}

// shareAxis gives the panels one axis, which holds every bar and limit.
func shareAxis(panels []*panel) {
	least, most := 0.5, 2.0
	for _, p := range panels {
		for _, b := range p.Bars {
			least, most = min(least, b.Ratio), max(most, b.Ratio, b.Limit)
		}
	}
	for _, p := range panels {
		p.low, p.high = math.Floor(math.Log2(least)), math.Ceil(math.Log2(most))
	}
}

// X returns where a ratio lies on p's axis.
func (p *panel) X(ratio float64) int {
	return plotLeft + int(math.Round((math.Log2(ratio)-p.low)/(p.high-p.low)*(plotRight-plotLeft)))
}

// RowY returns the top of row i.
func (p *panel) RowY(i int) int { return i * rowHeight }

type tick struct {
	X     int
	Label string
}

// Ticks returns the powers of two to mark on p's axis, 1 among them.
func (p *panel) Ticks() (ticks []tick) {
	step := math.Ceil((p.high - p.low) / 8)
	for power := math.Ceil(p.low/step) * step; power <= p.high; power += step {
		label := fmt.Sprint(math.Exp2(math.Abs(power)))
		if power < 0 {
			label = "1/" + label
		}
		ticks = append(ticks, tick{p.X(math.Exp2(power)), label})
	}
	return ticks
}

// Label returns the ratio as the tables give it.
func (b bar) Label() string { return ratio(b.Ratio) }
