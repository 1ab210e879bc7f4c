package results

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/xitongsys/parquet-go/parquet"

	"github.com/gridsweep/gridsweep/model/param"
)

// ReadTable reads the named columns of a Parquet file, or all if none is named.
// A column that the file lacks is left out.
func ReadTable(path string, columns ...string) (*Table, error) {
	r, err := openTable(path)
	if err != nil {
		return nil, err
	}
	defer r.file.Close()
	table := r.emptyTable(columns)
	for _, c := range table.Columns {
		c.grow(int(min(r.footer.NumRows, 1<<24)))
		for _, group := range r.footer.RowGroups {
			if err := r.readChunk(c, group); err != nil {
				return nil, err
			}
		}
		c.coder = nil
	}
	table.Rows = int(r.footer.NumRows)
	return table, nil
}

// scanTable visits each row group, or an empty table if there is none. With a
// runID, it skips the groups that lack that run. The table is reused.
func scanTable(path, runID string, columns []string, visit func(*Table) error) error {
	r, err := openTable(path)
	if err != nil {
		return err
	}
	defer r.file.Close()
	table, visited := r.emptyTable(columns), false
	for _, group := range r.footer.RowGroups {
		if has, err := r.hasRun(group, runID); err != nil {
			return err
		} else if !has {
			continue
		}
		for _, c := range table.Columns {
			c.reset()
			if err := r.readChunk(c, group); err != nil {
				return err
			}
		}
		table.Rows, visited = int(group.NumRows), true
		if err := visit(table); err != nil {
			return err
		}
	}
	if visited {
		return nil
	}
	return visit(table)
}

// tableReader reads flat Parquet files by column. It decodes pages itself: the
// library boxes every value, and returns short columns from damaged files.
type tableReader struct {
	file    *os.File
	size    int64
	footer  *parquet.FileMetaData
	fields  []Field
	chunk   []byte
	decoder pageDecoder
}

func openTable(path string) (*tableReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, param.ErrorAt(path, 0, "cannot be read: %v", errors.Unwrap(err))
	}
	r := &tableReader{file: file, footer: parquet.NewFileMetaData()}
	if err := r.guard(r.readFooter); err != nil {
		file.Close()
		return nil, err
	}
	return r, nil
}

// guard reports any fault in decoding, an index out of range included, as damage.
func (r *tableReader) guard(decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = param.ErrorAt(r.file.Name(), 0, "the table is damaged (%v); run its sweep again to restore it", err)
		}
	}()
	return decode()
}

func (r *tableReader) read(offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > r.size-offset {
		return nil, io.ErrUnexpectedEOF
	}
	r.chunk = slices.Grow(r.chunk[:0], int(size))[:size]
	_, err := r.file.ReadAt(r.chunk, offset)
	return r.chunk, err
}

func (r *tableReader) readFooter() (err error) {
	if r.size, err = r.file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	tail, err := r.read(r.size-8, 8)
	if err != nil || string(tail[4:]) != "PAR1" {
		return errors.New("it has no Parquet footer")
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	encoded, err := r.read(r.size-8-size, size)
	if err != nil {
		return err
	}
	if _, err := decodeThrift(r.footer, encoded); err != nil {
		return err
	}
	var rows int64
	for _, group := range r.footer.RowGroups {
		rows += group.NumRows
	}
	if rows != r.footer.NumRows || rows < 0 {
		return errors.New("its row counts disagree")
	}
	for _, element := range r.footer.Schema[1:] {
		t, ok := typeOf(element)
		if !ok {
			return fmt.Errorf("column %s has a type that %s does not write", element.Name, program)
		}
		r.fields = append(r.fields, Field{element.Name, t})
	}
	return nil
}

func decodeThrift(value thrift.TStruct, encoded []byte) (rest []byte, err error) {
	buffer := thrift.NewTMemoryBuffer()
	buffer.Buffer = bytes.NewBuffer(encoded)
	limits := &thrift.TConfiguration{MaxMessageSize: int32(min(len(encoded)+1, math.MaxInt32))}
	err = value.Read(context.Background(), thrift.NewTCompactProtocolConf(buffer, limits))
	return buffer.Bytes(), err
}

func typeOf(element *parquet.SchemaElement) (param.Type, bool) {
	if element.Type == nil {
		return "", false
	}
	switch *element.Type {
	case parquet.Type_BOOLEAN:
		return param.Bool, true
	case parquet.Type_INT64:
		return param.Int, true
	case parquet.Type_DOUBLE:
		return param.Float, true
	}
	return param.String, *element.Type == parquet.Type_BYTE_ARRAY
}

func (r *tableReader) position(name string) int {
	return slices.IndexFunc(r.fields, func(f Field) bool { return f.Name == name })
}

func (r *tableReader) emptyTable(columns []string) *Table {
	table := new(Table)
	for _, field := range r.fields {
		if len(columns) == 0 || slices.Contains(columns, field.Name) {
			table.Columns = append(table.Columns, &Column{Field: field})
		}
	}
	return table
}

// readChunk appends a row group's values to a column.
func (r *tableReader) readChunk(c *Column, group *parquet.RowGroup) error {
	return r.guard(func() error {
		at := r.position(c.Name)
		meta := group.Columns[at].MetaData
		offset := meta.DataPageOffset
		if meta.GetDictionaryPageOffset() > 0 {
			offset = meta.GetDictionaryPageOffset()
		}
		chunk, err := r.read(offset, meta.TotalCompressedSize)
		if err != nil {
			return err
		}
		optional := r.footer.Schema[at+1].GetRepetitionType() == parquet.FieldRepetitionType_OPTIONAL
		return r.decoder.decodeChunk(c, chunk, meta.Codec, optional, int(group.NumRows))
	})
}

// hasRun reports whether a row group has rows of a run. Any group has run "".
func (r *tableReader) hasRun(group *parquet.RowGroup, runID string) (bool, error) {
	if runID == "" {
		return true, nil
	}
	outside := false
	err := r.guard(func() error {
		stats := group.Columns[r.position(runIDField.Name)].MetaData.Statistics
		outside = stats != nil && stats.MaxValue != nil && (runID < string(stats.MinValue) || runID > string(stats.MaxValue))
		return nil
	})
	if outside || err != nil {
		return false, err
	}
	ids := &Column{Field: runIDField}
	err = r.readChunk(ids, group)
	return slices.Contains(ids.texts, runID), err
}
