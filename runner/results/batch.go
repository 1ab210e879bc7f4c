package results

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// vector gathers one column's values in Parquet's plain encoding, so that none
// is boxed. Booleans take a byte each until they are written.
type vector struct {
	// defined has a byte per row: 1 for a value, 0 for null.
	defined []byte
	data    []byte
}

func (v *vector) null() { v.defined = append(v.defined, 0) }

func (v *vector) nulls(rows int) { v.defined = append(v.defined, make([]byte, rows)...) }

func (v *vector) int(value int64) {
	v.defined = append(v.defined, 1)
	v.data = binary.LittleEndian.AppendUint64(v.data, uint64(value))
}

// float takes NaN for null.
func (v *vector) float(value float64) {
	if math.IsNaN(value) {
		v.null()
		return
	}
	v.int(int64(math.Float64bits(value)))
}

// number adds a value to a column of type Int or Float.
func (v *vector) number(t param.Type, value float64) {
	switch {
	case t != param.Int:
		v.float(value)
	case math.Abs(value) < math.MaxInt64:
		v.int(int64(value))
	default:
		v.null()
	}
}

func (v *vector) bool(value bool) {
	v.defined = append(v.defined, 1)
	v.data = append(v.data, 0)
	if value {
		v.data[len(v.data)-1] = 1
	}
}

func (v *vector) text(value string) {
	v.defined = append(v.defined, 1)
	v.data = append(binary.LittleEndian.AppendUint32(v.data, uint32(len(value))), value...)
}

func (v *vector) hex(value []byte) {
	v.defined = append(v.defined, 1)
	v.data = hex.AppendEncode(binary.LittleEndian.AppendUint32(v.data, uint32(2*len(value))), value)
}

// label takes "" for null.
func (v *vector) label(value string) {
	if value == "" {
		v.null()
		return
	}
	v.text(value)
}

// built adds the text that build appends, or null if that is empty.
func (v *vector) built(build func(text []byte, job int) []byte, job int) {
	start := len(v.data) + 4
	v.data = build(append(v.data, 0, 0, 0, 0), job)
	if len(v.data) == start {
		v.data = v.data[:start-4]
		v.null()
		return
	}
	v.defined = append(v.defined, 1)
	binary.LittleEndian.PutUint32(v.data[start-4:], uint32(len(v.data)-start))
}

// value adds nil or a value of the field's type. Lists and files become text.
func (v *vector) value(field Field, value any) error {
	given := field.Type
	switch value := value.(type) {
	case nil:
		v.null()
	case bool:
		given = param.Bool
		v.bool(value)
	case int:
		given = param.Int
		v.int(int64(value))
	case int64:
		given = param.Int
		v.int(value)
	case float64:
		given = param.Float
		v.float(value)
	case string:
		given = param.String
		v.text(value)
	default:
		given = param.String
		v.text(param.Format(value))
	}
	if given != field.Type {
		return fmt.Errorf("column %s has type %s, but %v is of type %s", field.Name, field.Type, value, given)
	}
	return nil
}

// batch gathers rows of a table, column by column.
type batch struct {
	fields  []Field
	columns []vector
}

func newBatch(fields []Field) *batch {
	return &batch{fields: fields, columns: make([]vector, len(fields))}
}

func (b *batch) rows() int { return len(b.columns[len(b.columns)-1].defined) }

// nameRun fills the first column with a run's ID, for the rows that lack one.
func (b *batch) nameRun(id sweep.ID) {
	v := &b.columns[0]
	rows, start := b.rows()-len(v.defined), len(v.data)
	v.hex(id[:])
	v.defined = repeatTail(v.defined, 1, rows)
	v.data = repeatTail(v.data, len(v.data)-start, rows)
}

// repeatTail makes the last size bytes of data appear so many times.
func repeatTail(data []byte, size, times int) []byte {
	start := len(data) - size
	data = slices.Grow(data, size*times)[:start+size*times]
	for done := size; done < size*times; done *= 2 {
		copy(data[start+done:], data[start:start+done])
	}
	return data
}

func (b *batch) reset() {
	for i := range b.columns {
		v := &b.columns[i]
		v.defined, v.data = v.defined[:0], v.data[:0]
	}
}
