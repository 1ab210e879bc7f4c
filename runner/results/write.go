package results

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/xitongsys/parquet-go/layout"
	"github.com/xitongsys/parquet-go/parquet"
	"github.com/xitongsys/parquet-go/writer"
	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
)

// groupRows is the size of a row group, which is all that a writer or a
// streaming reader holds in memory.
const groupRows = 1 << 15

// WriteTable replaces the file at path with a Parquet table. Each row has a
// value for each field: nil, or a bool, int, int64, float64 or string. NaN is
// stored as null.
func WriteTable(path string, fields []Field, rows [][]any) error {
	return Replace(path, func(temporary string) error {
		w, err := createTable(temporary, newBatch(fields))
		if err != nil {
			return err
		}
		defer w.abandon()
		for _, row := range rows {
			if err := w.addRow(row); err != nil {
				return err
			}
		}
		_, err = w.closeAs(path)
		return err
	})
}

// tableWriter streams a Parquet file, a row group at a time.
type tableWriter struct {
	*batch
	encoder pageEncoder
	file    *os.File
	out     *bufio.Writer
	sum     *xxh3.Hasher
	parquet *writer.ParquetWriter
}

// createTable starts a file whose rows are gathered in an empty batch.
func createTable(path string, rows *batch) (*tableWriter, error) {
	fields := rows.fields
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := &tableWriter{batch: rows, file: file, sum: xxh3.New()}
	w.out = bufio.NewWriterSize(io.MultiWriter(file, w.sum), 32<<10)
	if w.parquet, err = writer.NewParquetWriterFromWriter(w.out, schemaOf(fields), 1); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	w.parquet.Footer.CreatedBy = new(program + " version " + strconv.Itoa(format))
	for range fields {
		// Readers trust the bounds only if the footer says how values sort.
		order := &parquet.ColumnOrder{TYPE_ORDER: parquet.NewTypeDefinedOrder()}
		w.parquet.Footer.ColumnOrders = append(w.parquet.Footer.ColumnOrders, order)
	}
	for i, field := range fields {
		w.parquet.SchemaHandler.Infos[i+1].ExName = field.Name
	}
	w.parquet.SchemaHandler.CreateInExMap()
	return w, nil
}

// schemaOf numbers the columns, which get their names when the file is closed:
// the library confuses some names that differ, such as "a.b" and "a46b".
func schemaOf(fields []Field) []*parquet.SchemaElement {
	schema := []*parquet.SchemaElement{{
		Name:           "schema",
		NumChildren:    new(int32(len(fields))),
		RepetitionType: new(parquet.FieldRepetitionType_REQUIRED),
	}}
	for i, field := range fields {
		element := &parquet.SchemaElement{Name: "C" + strconv.Itoa(i), RepetitionType: new(parquet.FieldRepetitionType_OPTIONAL)}
		switch field.Type {
		case param.Bool:
			element.Type = new(parquet.Type_BOOLEAN)
		case param.Int:
			element.Type = new(parquet.Type_INT64)
		case param.Float:
			element.Type = new(parquet.Type_DOUBLE)
		default:
			element.Type = new(parquet.Type_BYTE_ARRAY)
			element.ConvertedType = new(parquet.ConvertedType_UTF8)
		}
		schema = append(schema, element)
	}
	return schema
}

func (w *tableWriter) addRow(row []any) error {
	if len(row) != len(w.fields) {
		return fmt.Errorf("a row has %d values for %d columns", len(row), len(w.fields))
	}
	for i, value := range row {
		if err := w.columns[i].value(w.fields[i], value); err != nil {
			return err
		}
	}
	return w.flushIfFull()
}

func (w *tableWriter) flushIfFull() error {
	if w.rows() < groupRows {
		return nil
	}
	return w.flush()
}

// flush writes the gathered rows as one row group.
func (w *tableWriter) flush() error {
	if w.rows() == 0 {
		return nil
	}
	chunks, err := w.encoder.encode(w.batch)
	if err != nil {
		return err
	}
	w.reset()
	return w.writeGroup(chunks)
}

func (w *tableWriter) writeGroup(chunks []chunk) error {
	pw, schema := w.parquet, w.parquet.SchemaHandler
	for i, c := range chunks {
		info := schema.Infos[i+1]
		info.OmitStats = true
		path := schema.IndexMap[int32(i+1)]
		for _, p := range []page{c.dictionary, c.values} {
			if p.header != nil {
				pw.PagesMapBuf[path] = append(pw.PagesMapBuf[path], &layout.Page{
					Header: p.header, RawData: p.raw, CompressType: parquet.CompressionCodec_SNAPPY,
					Schema: schema.SchemaElements[i+1], Path: []string{schema.GetRootInName(), info.InName}, Info: info,
				})
			}
		}
	}
	rows := int64(chunks[0].values.header.DataPageHeader.NumValues)
	pw.NumRows = rows
	pw.Footer.NumRows += rows
	if err := pw.Flush(true); err != nil {
		return err
	}
	w.correctGroup(chunks, rows)
	return nil
}

// correctGroup puts true statistics and page sizes in the footer and indexes
// that the library made for the last row group.
func (w *tableWriter) correctGroup(chunks []chunk, rows int64) {
	pw := w.parquet
	columns := pw.Footer.RowGroups[len(pw.Footer.RowGroups)-1].Columns
	first := len(pw.ColumnIndexes) - len(chunks)
	for i, c := range chunks {
		meta := columns[i].MetaData
		meta.Statistics = c.stats
		meta.Encodings = []parquet.Encoding{parquet.Encoding_PLAIN, parquet.Encoding_RLE}
		if c.dictionary.header != nil {
			meta.Encodings = append(meta.Encodings, parquet.Encoding_RLE_DICTIONARY)
		}
		pw.OffsetIndexes[first+i].PageLocations[0].CompressedPageSize = int32(len(c.values.raw))
		allNull, greatest := *c.stats.NullCount == rows, c.stats.MaxValue
		if greatest == nil && !allNull {
			greatest = []byte("\U0010FFFF") // an index must have bounds, even for text
		}
		pw.ColumnIndexes[first+i] = &parquet.ColumnIndex{
			NullPages: []bool{allNull}, NullCounts: []int64{*c.stats.NullCount},
			MinValues: [][]byte{c.stats.MinValue}, MaxValues: [][]byte{greatest},
		}
	}
}

// closeAs finishes a table of the result folder. It waits for the disk, since
// the file is about to replace a good one.
func (w *tableWriter) closeAs(path string) (File, error) {
	file, err := w.close(w.file.Sync)
	file.Path = path
	return file, err
}

// close finishes the file and describes it, apart from its path.
func (w *tableWriter) close(last ...func() error) (File, error) {
	for _, step := range append([]func() error{w.flush, w.parquet.WriteStop, w.out.Flush}, last...) {
		if err := step(); err != nil {
			return File{}, err
		}
	}
	size, err := w.file.Seek(0, io.SeekCurrent)
	file := File{Rows: w.parquet.Footer.NumRows, Size: size, Checksum: checksum(w.sum)}
	return file, errors.Join(err, w.file.Close())
}

// abandon releases the file, whether or not it was finished.
func (w *tableWriter) abandon() { _ = w.file.Close() }
