package parquet

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/xitongsys/parquet-go/layout"
	format "github.com/xitongsys/parquet-go/parquet"
)

type decodedChunk struct {
	bytes  string
	values []any
}

// decodeOnce reuses the values of a small chunk that repeats the column's last.
// Most columns of a runs table are constant, so this saves most of the decoding.
func (r *fileReader) decodeOnce(column int, chunk []byte, meta *format.ColumnMetaData, rows int64) ([]any, error) {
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
func (r *fileReader) decode(chunk []byte, meta *format.ColumnMetaData, rows int64) (values []any, err error) {
	pages, err := checkPages(chunk, meta.Codec, rows)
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
		case page.Header.Type == format.PageType_DICTIONARY_PAGE:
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
func checkPages(chunk []byte, codec format.CompressionCodec, rows int64) (pages int, err error) {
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
		case codec == format.CompressionCodec_UNCOMPRESSED && header.CompressedPageSize != header.UncompressedPageSize:
			return 0, errors.New("a page is compressed, and the footer says that it is not")
		case header.Type == format.PageType_DICTIONARY_PAGE &&
			header.DictionaryPageHeader.NumValues <= header.UncompressedPageSize:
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
func isReadable(header *format.PageHeader, rowsLeft int64, hasDictionary bool) bool {
	page := header.DataPageHeader
	if header.Type != format.PageType_DATA_PAGE || page == nil {
		return false
	}
	if page.NumValues < 0 || int64(page.NumValues) > rowsLeft {
		return false
	}
	isCoded := page.Encoding == format.Encoding_PLAIN_DICTIONARY || page.Encoding == format.Encoding_RLE_DICTIONARY
	return page.Encoding == format.Encoding_PLAIN || isCoded && hasDictionary
}

func transportOf(chunk []byte) *thrift.TBufferedTransport {
	const headerBytes = 256 // a page's contents pass the buffer by
	return thrift.NewTBufferedTransport(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(chunk)}, headerBytes)
}
