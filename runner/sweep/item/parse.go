package item

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Opener finds a file by its path relative to the sweep file that names it.
type Opener func(path string) (*param.File, error)

// Parse reads the list under a sweep file's report key, and the published
// values that it names. Faults are *param.InputError.
func Parse(list *yaml.Node, file string, open Opener) ([]Item, error) {
	r := &reader{file: file, open: open}
	section := field{"report", list.Line, list}
	if !r.is(&section, yaml.SequenceNode) {
		r.fail(section, "expected a list of items, each starting with a dash")
	}
	var items []Item
	for _, entry := range r.elements(section) {
		items = append(items, r.item(entry))
	}
	if r.err != nil {
		return nil, r.err
	}
	return items, nil
}

// keys maps each key that a mapping may have to what reads its value.
type keys map[string]func(field)

func (r *reader) read(entries []field, what string, known keys) {
	for _, entry := range entries {
		if read, ok := known[entry.key]; ok {
			read(entry)
		} else {
			r.fail(entry, "not a key of %s; %s", what, suggest(entry.key, slices.Sorted(maps.Keys(known))))
		}
	}
}

// suggest names the candidate that was probably meant, or else lists a few.
func suggest(name string, candidates []string) string {
	const listed = 30
	nearest, edits := param.Nearest(name, candidates)
	letters := slices.Sorted(slices.Values([]byte(name)))
	for _, candidate := range candidates {
		swapped := slices.Equal(slices.Sorted(slices.Values([]byte(candidate))), letters)
		if edits > 0 && (swapped || strings.HasSuffix(candidate, "."+name)) {
			nearest, edits = candidate, 0
		}
	}
	switch {
	case len(candidates) == 0:
		return "there is none"
	case edits <= len(name)/3 || len(candidates) > listed:
		return "did you mean " + nearest + "?"
	}
	return "there are " + strings.Join(candidates, ", ")
}

// into returns the reader of a key that stores its value.
func into[T any](target *T, read func(field) T) func(field) {
	return func(f field) { *target = read(f) }
}

// item reads one entry. One that only sets the wording has no Kind.
func (r *reader) item(entry field) Item {
	it := Item{File: r.file, Line: entry.line, lines: map[string]int{}}
	entries := r.fields(entry)
	for _, f := range entries {
		it.lines[f.key] = f.line
		if kind := Kind(f.key); slices.Contains([]Kind{Heading, Table, Chart, Claim}, kind) && it.Kind == "" {
			it.Kind, it.Title = kind, r.text(f)
		}
	}
	known, what := keys{"text": into(&it.Text, r.text)}, "a "+string(it.Kind)
	if it.Kind == "" {
		what = "a report item, which starts with table, chart, claim, heading or text"
		known[string(Table)], known[string(Chart)], known[string(Claim)], known[string(Heading)] = nil, nil, nil, nil
	} else {
		known[string(it.Kind)] = func(field) {}
	}
	for _, more := range r.keysOf(&it) {
		maps.Copy(known, more)
	}
	r.read(entries, what, known)
	if it.Kind == "" && it.Text != "" {
		it.Kind = Text
	}
	if it.takeMetricsFromAxes(); r.err == nil {
		r.err = it.checkForm()
	}
	return it
}

func (r *reader) keysOf(it *Item) []keys {
	switch it.Kind {
	case Table:
		return []keys{r.wordingKeys(it), r.choosingKeys(it), r.comparingKeys(it), r.tableKeys(it)}
	case Chart:
		return []keys{r.wordingKeys(it), r.choosingKeys(it), r.comparingKeys(it), r.chartKeys(it)}
	case Claim:
		return []keys{r.wordingKeys(it), r.choosingKeys(it), r.claimKeys(it)}
	case Heading:
		return nil
	}
	return []keys{r.wordingKeys(it)}
}

func (r *reader) wordingKeys(it *Item) keys {
	return keys{
		"labels":       func(f field) { it.Labels = r.mapping(r.dotted(f)) },
		"value_labels": into(&it.ValueLabels, r.mappings),
		"digits":       into(&it.Digits, r.digits),
	}
}

func (r *reader) digits(f field) map[string]int {
	const most = 15
	places := func(f field) int {
		n, err := strconv.Atoi(r.text(f))
		if err != nil || n < 0 || n > most {
			r.fail(f, "expected a number of decimal places, from 0 to %d", most)
		}
		return n
	}
	if !r.is(&f, yaml.MappingNode) {
		return map[string]int{"": places(f)}
	}
	digits := map[string]int{}
	for _, entry := range r.fields(f) {
		digits[entry.key] = places(entry)
	}
	return digits
}

func (r *reader) choosingKeys(it *Item) keys {
	return keys{
		"metric": into(&it.Metrics, r.someTexts),
		"scope":  func(f field) { it.Scope = param.Scope(r.text(f)) },
		"study":  func(f field) { it.Where = append(r.terms(f, []field{f}), it.Where...) },
		"where":  func(f field) { it.Where = append(it.Where, r.filter(f)...) },
		"each":   into(&it.Each, r.texts),
		"over":   into(&it.Over, r.texts),
		"omit": func(f field) {
			for _, omission := range r.elements(f) {
				it.Omit = append(it.Omit, r.filter(omission))
			}
		},
	}
}

func (r *reader) comparingKeys(it *Item) keys {
	return keys{
		"baseline": into(&it.Baseline, r.baseline),
		"among":    into(&it.Among, r.texts),
		"show":     func(f field) { it.Show = r.choices(f, Value, Difference, Ratio, Change, Gain, Wins, PValue, Rank) },
		"unit": func(f field) {
			it.Unit = TimeUnit(r.choice(f, string(seconds), string(minutes), string(hours), string(days)))
		},
		"statistic": func(f field) {
			it.Statistics = r.someTexts(f)
			for _, name := range it.Statistics {
				if _, ok := Percentile(name); !ok && name != Mean && name != Deviation && name != Count {
					r.fail(f, "%q is not mean, median, min, max, sd, count or a percentile such as p95", name)
				}
			}
		},
	}
}

// baseline reads a filter, or a bare value, whose axis the checker finds.
func (r *reader) baseline(f field) frame.Filter {
	if r.is(&f, yaml.ScalarNode) {
		return frame.Filter{{Values: []string{r.text(f)}, Line: f.line}}
	}
	return r.filter(f)
}

func (r *reader) tableKeys(it *Item) keys {
	return keys{"rows": into(&it.Rows, r.texts), "columns": into(&it.Columns, r.texts), "published": into(&it.Published, r.published)}
}

func (r *reader) chartKeys(it *Item) keys {
	return keys{
		"kind": func(f field) {
			it.Shape = Shape(r.choice(f, string(Line), string(Bar), string(Box), string(ECDF), string(Heatmap),
				string(Scatter), string(Profile), string(Gantt), string(Tree)))
		},
		"x": into(&it.X, r.texts), "y": into(&it.Y, r.texts), "series": into(&it.Series, r.texts),
		"panels": into(&it.Panels, r.texts), "points": into(&it.Points, r.texts), "stack": into(&it.Stack, r.flag),
		"log": func(f field) {
			axes := r.choices(f, "x", "y")
			it.LogX, it.LogY = slices.Contains(axes, "x"), slices.Contains(axes, "y")
		},
		"marks": func(f field) {
			for _, mark := range r.fields(f) {
				it.Marks = append(it.Marks, Mark{mark.key, r.number(mark)})
			}
		},
	}
}

func (r *reader) claimKeys(it *Item) keys {
	side := func(f field) { it.Subject, it.Greater = r.filter(f), f.key == "greater" }
	trend := func(f field) { it.Trend, it.Greater = r.text(f), f.key == "increases_with" }
	return keys{
		"less": side, "greater": side, "increases_with": trend, "decreases_with": trend,
		"than": func(f field) {
			if r.is(&f, yaml.ScalarNode) {
				it.Limit = new(r.limit(f))
			} else {
				it.Than = r.filter(f)
			}
		},
		"by": into(&it.By, r.margin), "or_equal": into(&it.OrEqual, r.flag), "always": into(&it.Always, r.flag),
		"expect":  func(f field) { it.ExpectMiss = r.choice(f, "holds", "fails", "undecided") != "holds" },
		"because": into(&it.Because, r.text),
	}
}

// limit reads a number, in which 5% means 0.05.
func (r *reader) limit(f field) float64 {
	if strings.HasSuffix(r.text(f), "%") {
		return r.number(f) / 100
	}
	return r.number(f)
}

// filters returns the item's filters, but for those of published numbers.
func (it *Item) filters() []*frame.Filter {
	filters := []*frame.Filter{&it.Where, &it.Baseline, &it.Subject, &it.Than}
	for i := range it.Omit {
		filters = append(filters, &it.Omit[i])
	}
	return filters
}
