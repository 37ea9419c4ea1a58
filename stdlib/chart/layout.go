package chart

import (
	"fmt"
	"strings"

	"gonum.org/v1/plot"

	"github.com/silicus-lab/silicus/stdlib/stats"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// A factor sorts a table's rows into levels.
type factor struct {
	names []string
	level []int // of each row
}

func newFactor(t *table.Table, most int, columns ...string) (factor, error) {
	groups, err := t.GroupBy(columns...)
	if err != nil {
		return factor{}, err
	}
	if len(groups.Rows) > most {
		return factor{}, fmt.Errorf("%s has %d values, and a figure can tell at most %d apart", strings.Join(columns, " with "), len(groups.Rows), most)
	}
	f := factor{level: make([]int, t.Len())}
	for i, rows := range groups.Rows {
		f.names = append(f.names, stats.Label(groups, i))
		for _, row := range rows {
			f.level[row] = i
		}
	}
	return f, nil
}

// split sorts rows by their level.
func (f factor) split(rows []int) [][]int {
	parts := make([][]int, len(f.names))
	for _, row := range rows {
		parts[f.level[row]] = append(parts[f.level[row]], row)
	}
	return parts
}

// keys returns the legend of a factor with several levels.
func (f factor) keys(marks func(series int) []plot.Thumbnailer) (keys []Key) {
	for i, name := range f.names {
		if name != "" {
			keys = append(keys, Key{name, marks(i)})
		}
	}
	return keys
}

func dotKey(i int) []plot.Thumbnailer     { return []plot.Thumbnailer{dots(nil, i)} }
func lineKey(i int) []plot.Thumbnailer    { return []plot.Thumbnailer{line(nil, i)} }
func lineDotKey(i int) []plot.Thumbnailer { return append(lineKey(i), dotKey(i)...) }

// A layout is the data of one figure: its columns, and its rows by arm and by the columns that the user groups by.
type layout struct {
	t *table.Table
	stats.Frame
	arms, groups factor
	all          []int
}

func newLayout(t *table.Table, columns, by []string) (l layout, err error) {
	l.t = t
	if l.Frame, err = stats.NewFrame(t, columns, by...); err != nil {
		return l, err
	}
	if l.arms, err = newFactor(t, MaxSeries, t.Present(table.Arm)...); err != nil {
		return l, err
	}
	if l.groups, err = newFactor(t, MaxPanels, by...); err != nil {
		return l, err
	}
	l.all = make([]int, t.Len())
	for i := range l.all {
		l.all[i] = i
	}
	for j, name := range l.Names {
		if len(l.Sample(j, l.all).Values) == 0 {
			return l, fmt.Errorf("column %q has no values", name)
		}
	}
	return l, nil
}

// facets returns a panel for each group, on which add has drawn each arm that has rows there.
func (l layout) facets(x, y string, add func(p *plot.Plot, arm int, rows []int)) (panels []*plot.Plot) {
	for i, rows := range l.groups.split(l.all) {
		p := Panel(x, y)
		p.Title.Text = l.groups.names[i]
		for arm, rows := range l.arms.split(rows) {
			if len(rows) > 0 {
				add(p, arm, rows)
			}
		}
		panels = append(panels, p)
	}
	return panels
}

func (l layout) figure(panels []*plot.Plot, legend []Key, note string) Figure {
	f := New(l.t, panels...)
	f.Legend, f.Note = legend, strings.TrimSpace(f.Note+" "+note)
	return f
}
