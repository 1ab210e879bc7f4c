package parquet

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// Read reads the named columns of a Parquet file, or all if none is named.
// A column that the file lacks is left out.
func Read(path string, columns ...string) (*frame.Table, error) {
	r, err := open(path)
	if err != nil {
		return nil, err
	}
	defer r.file.Close()
	table := r.emptyTable(columns)
	for _, c := range table.Columns {
		c.Grow(int(min(r.footer.NumRows, 1<<24)))
		for _, group := range r.footer.RowGroups {
			if err := r.readChunk(c, group); err != nil {
				return nil, err
			}
		}
	}
	table.Rows = int(r.footer.NumRows)
	return table, nil
}

// Columns names a file's columns.
func Columns(path string) (names []string, err error) {
	r, err := open(path)
	if err != nil {
		return nil, err
	}
	for _, field := range r.fields {
		names = append(names, field.Name)
	}
	return names, r.file.Close()
}

// Scan visits each row group, or an empty table if there is none. With a key, it
// visits only the rows that have it in the Key column. The table is reused.
func Scan(path, key string, columns []string, visit func(*frame.Table) error) error {
	r, err := open(path)
	if err != nil {
		return err
	}
	defer r.file.Close()
	var filter frame.Filter
	if key != "" {
		filter = frame.Is(Key.Name, key)
	}
	if len(columns) > 0 {
		columns = slices.Concat(columns, filter.Axes())
	}
	table := r.emptyTable(columns)
	visited := false
	for _, group := range r.footer.RowGroups {
		if has, err := r.hasKey(group, key); err != nil {
			return err
		} else if !has {
			continue
		}
		for _, c := range table.Columns {
			c.Reset()
			if err := r.readChunk(c, group); err != nil {
				return err
			}
		}
		table.Rows = int(group.NumRows)
		visited = true
		if err := visit(table.Matching(filter)); err != nil {
			return err
		}
	}
	if visited {
		return nil
	}
	return visit(table)
}

// fileReader reads a table of results, one column of one row group at a time.
type fileReader struct {
	*Reader
	file   *os.File
	fields []frame.Field
	pages  pager
	// last has each column's last small chunk.
	last map[int]decodedChunk
}

type decodedChunk struct {
	bytes  string
	values []any
}

func open(path string) (*fileReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, param.ErrorAt(path, 0, "cannot be read: %v", errors.Unwrap(err))
	}
	r := &fileReader{file: file, last: map[int]decodedChunk{}}
	if err := r.explain(r.readFooter()); err != nil {
		file.Close()
		return nil, err
	}
	return r, nil
}

func (r *fileReader) explain(fault error) error {
	if fault == nil {
		return nil
	}
	return param.ErrorAt(r.file.Name(), 0, "%v; run its sweep again to restore it", fault)
}

func (r *fileReader) readFooter() error {
	size, err := r.file.Seek(0, io.SeekEnd)
	if err != nil {
		return damage{err}
	}
	if r.Reader, err = Open(r.file, size, math.MaxInt64); err != nil {
		return err
	}
	for _, c := range r.columns {
		t, ok := typeOf(c.element)
		if !ok || c.repeats > 0 {
			return damage{"column " + c.Name + " has a type that gridsweep does not write"}
		}
		r.fields = append(r.fields, frame.Field{Name: c.Name, Type: t})
	}
	return nil
}

func typeOf(element *format.SchemaElement) (param.Type, bool) {
	switch *element.Type {
	case format.Type_BOOLEAN:
		return param.Bool, true
	case format.Type_INT64:
		return param.Int, true
	case format.Type_DOUBLE:
		return param.Float, true
	}
	return param.String, *element.Type == format.Type_BYTE_ARRAY
}

func (r *fileReader) position(name string) int {
	return slices.IndexFunc(r.fields, func(f frame.Field) bool { return f.Name == name })
}

func (r *fileReader) emptyTable(columns []string) *frame.Table {
	table := new(frame.Table)
	for _, field := range r.fields {
		if len(columns) == 0 || slices.Contains(columns, field.Name) {
			table.Columns = append(table.Columns, &frame.Column{Field: field})
		}
	}
	return table
}

// readChunk appends a row group's values to a column.
func (r *fileReader) readChunk(c *frame.Column, group *format.RowGroup) error {
	values, err := r.decodeOnce(r.position(c.Name), group)
	for _, value := range values {
		c.Append(value)
	}
	return r.explain(err)
}

// decodeOnce reuses the values of a small chunk that repeats the column's last.
// Most columns of a runs table are constant, so this saves most of the decoding.
func (r *fileReader) decodeOnce(at int, group *format.RowGroup) (decoded []any, err error) {
	const small = 256 // bytes
	defer guard(&err)
	if r.columns[at].depth == 0 && r.footer.GetCreatedBy() == createdBy { // our columns are all optional
		return nil, damage{"the footer misdescribes column " + r.columns[at].Name}
	}
	p := &r.pages
	p.start(r.Reader, group, at)
	if last := r.last[at]; last.bytes == string(p.chunk) && int64(len(last.values)) == group.NumRows {
		return last.values, nil
	}
	var all, dictionary []any
	for p.left > 0 {
		if p.next(); p.isCoded && dictionary == nil {
			for i := range len(p.dictionary.words) + len(p.dictionary.texts) {
				dictionary = append(dictionary, p.dictionary.box(i, r.fields[at].Type))
			}
		}
		all = slices.Grow(all, p.entries)
		for entry, value := 0, 0; entry < p.entries; entry++ {
			switch {
			case p.isNull(entry):
				all = append(all, nil)
				continue
			case p.isCoded:
				all = append(all, dictionary[p.own.words[value]])
			default:
				all = append(all, p.own.box(value, r.fields[at].Type))
			}
			value++
		}
	}
	if len(p.chunk) <= small {
		r.last[at] = decodedChunk{string(p.chunk), all}
	}
	return all, nil
}

func (v *values) box(i int, t param.Type) any {
	switch t {
	case param.Bool:
		return v.words[i] != 0
	case param.Int:
		return int64(v.words[i])
	case param.Float:
		return math.Float64frombits(v.words[i])
	}
	return string(v.texts[i])
}

// hasKey reports whether a row group has rows with a key. Any group has the key "".
func (r *fileReader) hasKey(group *format.RowGroup, key string) (bool, error) {
	if key == "" {
		return true, nil
	}
	at := r.position(Key.Name)
	if at < 0 || group.Columns[at].MetaData == nil {
		return false, r.explain(damage{"it has no column " + Key.Name})
	}
	stats := group.Columns[at].MetaData.Statistics
	if stats != nil && stats.MaxValue != nil && (key < string(stats.MinValue) || key > string(stats.MaxValue)) {
		return false, nil
	}
	ids := &frame.Column{Field: Key}
	err := r.readChunk(ids, group)
	return slices.Contains(ids.Axis().Values, key), err
}
