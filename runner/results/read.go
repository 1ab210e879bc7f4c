package results

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/xitongsys/parquet-go-source/local"
	"github.com/xitongsys/parquet-go/layout"
	"github.com/xitongsys/parquet-go/parquet"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/schema"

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

// tableReader reads a flat Parquet file, one column of one row group at a time.
type tableReader struct {
	file   *os.File
	size   int64
	footer *parquet.FileMetaData
	schema *schema.SchemaHandler
	fields []Field
	// chunk is reused for each column chunk's bytes.
	chunk []byte
	// last has each column's last small chunk.
	last map[int]decodedChunk
}

type decodedChunk struct {
	bytes  string
	values []any
}

func openTable(path string) (*tableReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, param.ErrorAt(path, 0, "cannot be read: %v", errors.Unwrap(err))
	}
	r := &tableReader{file: file, last: map[int]decodedChunk{}}
	if err := r.guard(r.readFooter); err != nil {
		file.Close()
		return nil, err
	}
	return r, nil
}

// guard reports any fault in decoding as damage. The library panics on some.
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

func (r *tableReader) readBytes(offset, size int64) ([]byte, error) {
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
	if magic, err := r.readBytes(r.size-4, 4); err != nil || string(magic) != "PAR1" {
		return errors.New("it has no Parquet footer")
	}
	library, err := reader.NewParquetColumnReader(&local.LocalFile{File: r.file}, 1)
	if err != nil {
		return err
	}
	r.footer = library.Footer
	r.schema = library.SchemaHandler
	var rows int64
	for _, group := range r.footer.RowGroups {
		rows += group.NumRows
	}
	if rows != r.footer.NumRows || rows < 0 {
		return errors.New("its row counts disagree")
	}
	for i, element := range r.footer.Schema[1:] {
		name := r.schema.GetExName(i + 1)
		t, ok := typeOf(element)
		if !ok {
			return fmt.Errorf("column %s has a type that gridsweep does not write", name)
		}
		r.fields = append(r.fields, Field{name, t})
	}
	return nil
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
		meta.PathInSchema = []string{r.schema.GetInName(at + 1)} // the library would misread a path that is damaged
		chunk, err := r.readBytes(cmp.Or(meta.GetDictionaryPageOffset(), meta.DataPageOffset), meta.TotalCompressedSize)
		if err != nil {
			return err
		}
		values, err := r.decodeOnce(at, chunk, meta, group.NumRows)
		if err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
		if int64(len(values)) != group.NumRows {
			return fmt.Errorf("column %s is short", c.Name)
		}
		for _, value := range values {
			c.add(value)
		}
		return nil
	})
}

// decodeOnce reuses the values of a small chunk that repeats the column's last.
// Most columns of a runs table are constant, so this saves most of the decoding.
func (r *tableReader) decodeOnce(column int, chunk []byte, meta *parquet.ColumnMetaData, rows int64) ([]any, error) {
	const small = 256 // bytes
	if last := r.last[column]; last.bytes == string(chunk) {
		return last.values, nil
	}
	values, err := r.decode(chunk, meta, rows)
	if err == nil && len(chunk) <= small {
		r.last[column] = decodedChunk{string(chunk), values}
	}
	return values, err
}

// decode has the library decode page by page. Its ReadColumnByIndex would hide
// errors, make nulls of pages that are missing, and copy each value again.
func (r *tableReader) decode(chunk []byte, meta *parquet.ColumnMetaData, rows int64) (values []any, err error) {
	pages, err := checkPages(chunk, rows)
	if err != nil {
		return nil, err
	}
	in := transportOf(chunk)
	var dictionary *layout.Page
	for range pages {
		page, _, _, err := layout.ReadPage(in, r.schema, meta)
		if err != nil {
			return nil, err
		}
		page.Decode(dictionary)
		switch {
		case page.Header.Type == parquet.PageType_DICTIONARY_PAGE:
			dictionary = page
		case values == nil:
			values = page.DataTable.Values
		default:
			values = append(values, page.DataTable.Values...)
		}
	}
	return values, nil
}

// checkPages counts the pages that hold so many rows. The library ignores their
// checksums, and allocates whatever their headers ask for.
func checkPages(chunk []byte, rows int64) (pages int, err error) {
	in := transportOf(chunk)
	hasDictionary := false
	for ; rows > 0; pages++ {
		header, err := layout.ReadPageHeader(in)
		if err != nil {
			return 0, err
		}
		sum := crc32.NewIEEE()
		if _, err := io.CopyN(sum, in, int64(header.CompressedPageSize)); err != nil {
			return 0, err
		}
		switch {
		case header.Crc != nil && uint32(*header.Crc) != sum.Sum32():
			return 0, errors.New("a page fails its checksum")
		case header.Type == parquet.PageType_DICTIONARY_PAGE:
			hasDictionary = true
		case isReadable(header, rows, hasDictionary):
			rows -= int64(header.DataPageHeader.NumValues)
		default:
			return 0, errors.New("a page has an unknown kind, size or encoding")
		}
	}
	return pages, nil
}

// isReadable accepts our own data pages, and those that pandas and DuckDB write when they save a table again.
func isReadable(header *parquet.PageHeader, rowsLeft int64, hasDictionary bool) bool {
	page := header.DataPageHeader
	if header.Type != parquet.PageType_DATA_PAGE || page == nil || page.NumValues < 0 || int64(page.NumValues) > rowsLeft {
		return false
	}
	isCoded := page.Encoding == parquet.Encoding_PLAIN_DICTIONARY || page.Encoding == parquet.Encoding_RLE_DICTIONARY
	return page.Encoding == parquet.Encoding_PLAIN || isCoded && hasDictionary
}

func transportOf(chunk []byte) *thrift.TBufferedTransport {
	const headerBytes = 256 // a page's contents pass the buffer by
	return thrift.NewTBufferedTransport(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(chunk)}, headerBytes)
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
