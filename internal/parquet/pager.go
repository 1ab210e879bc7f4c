package parquet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/xitongsys/parquet-go/compress"
	format "github.com/xitongsys/parquet-go/parquet"
)

// pager decodes one column of a row group, page by page. The library's ReadColumnByIndex would hide errors,
// and make nulls of missing pages and of those of version 2. Its ReadPage ignores checksums and trusts sizes.
type pager struct {
	file   *Reader
	column *column
	codec  format.CompressionCodec
	// unread is the rest of the chunk, which has so many entries left.
	chunk, unread []byte
	left          int64

	// A page has an entry for each value, null or empty list. repetitions is empty unless the column has lists, and
	// definitions if no entry lacks a value.
	entries                  int
	repetitions, definitions []uint64
	// The values are those of own, or if isCoded those of the dictionary that own.words point to.
	own, dictionary        values
	isCoded, hasDictionary bool
}

// start turns to a column of a row group.
func (p *pager) start(f *Reader, group *format.RowGroup, at int) {
	c, meta := &f.columns[at], group.Columns[at].MetaData
	if meta.Type != c.element.GetType() || c.repeats == 0 && meta.NumValues != group.NumRows {
		panic(fmt.Errorf("the footer misdescribes column %s", c.Name))
	}
	offset := cmp.Or(meta.GetDictionaryPageOffset(), meta.DataPageOffset)
	p.chunk = f.readBytes(p.chunk, offset, meta.TotalCompressedSize)
	p.file, p.column, p.codec, p.unread, p.left = f, c, meta.Codec, p.chunk, meta.NumValues
	p.entries, p.hasDictionary = 0, false
}

// next decodes the next page of data.
func (p *pager) next() {
	header, stored := p.cutPage()
	if d := header.DictionaryPageHeader; header.Type == format.PageType_DICTIONARY_PAGE && !p.hasDictionary {
		p.file.spend(textBytes * int(d.NumValues))
		contents := p.uncompress(stored, header.UncompressedPageSize)
		if int(d.NumValues) > 8*len(contents) {
			panic(errEncoding)
		}
		p.dictionary.decode(contents, format.Encoding_PLAIN, p.column.element, int(d.NumValues), p.file.spend)
		p.hasDictionary = true
		header, stored = p.cutPage()
	}
	switch header.Type {
	case format.PageType_DATA_PAGE:
		page, data := header.DataPageHeader, p.uncompress(stored, header.UncompressedPageSize)
		var repetitions, definitions []byte
		if p.column.repeats > 0 {
			repetitions, data = cutText(data)
		}
		if p.column.depth > 0 {
			definitions, data = cutText(data)
		}
		p.decodeValues(data, page.Encoding, p.decodeLevels(page.NumValues, repetitions, definitions))
	case format.PageType_DATA_PAGE_V2:
		page := header.DataPageHeaderV2
		middle := page.RepetitionLevelsByteLength
		end := middle + page.DefinitionLevelsByteLength
		data := stored[end:]
		if page.IsCompressed {
			data = p.uncompress(data, header.UncompressedPageSize-end)
		}
		p.decodeValues(data, page.Encoding, p.decodeLevels(page.NumValues, stored[:middle], stored[middle:end]))
	default:
		panic(errors.New("a page is of an unknown kind"))
	}
}

func (p *pager) cutPage() (header *format.PageHeader, stored []byte) {
	header = format.NewPageHeader()
	rest := readStruct(p.unread, header)
	stored, p.unread = slices.Clip(rest[:header.CompressedPageSize]), rest[header.CompressedPageSize:]
	if header.Crc != nil && uint32(*header.Crc) != crc32.ChecksumIEEE(stored) {
		panic(errors.New("a page fails its checksum"))
	}
	return header, stored
}

// readStruct reads a header or the footer, and returns what follows it.
func readStruct(data []byte, into thrift.TStruct) []byte {
	in := &thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(data)}
	limits := &thrift.TConfiguration{MaxMessageSize: int32(min(len(data)+1, 1<<30))}
	if err := into.Read(context.Background(), thrift.NewTCompactProtocolConf(in, limits)); err != nil {
		panic(errors.New("a header cannot be read"))
	}
	return in.Bytes()
}

// decodeLevels returns how many of a page's entries have a value.
func (p *pager) decodeLevels(entries int32, repetitions, definitions []byte) (present int) {
	if p.left -= int64(entries); entries < 0 || p.left < 0 {
		panic(errors.New("a page has more values than the footer says"))
	}
	c := p.column
	p.entries, p.repetitions, p.definitions = int(entries), p.repetitions[:0], p.definitions[:0]
	p.file.spend(valueBytes * p.entries)
	if c.repeats > 0 {
		p.repetitions = appendHybrid(p.repetitions, repetitions, bits.Len64(c.repeats), p.entries)
	}
	if c.depth == 0 || bytes.Equal(definitions, appendRun(nil, uint64(entries), byte(c.depth))[4:]) {
		return p.entries
	}
	p.definitions = appendHybrid(p.definitions, definitions, bits.Len64(c.depth), p.entries)
	for _, level := range p.definitions {
		if level == c.depth {
			present++
		}
	}
	return present
}

func (p *pager) decodeValues(data []byte, e format.Encoding, count int) {
	p.isCoded = e == format.Encoding_PLAIN_DICTIONARY || e == format.Encoding_RLE_DICTIONARY
	switch {
	case !p.isCoded || count == 0:
		p.own.decode(data, e, p.column.element, count, p.file.spend)
	case p.hasDictionary:
		p.own.words = appendHybrid(p.own.words[:0], data[1:], int(data[0]), count)
	default:
		panic(errors.New("a page lacks its dictionary"))
	}
}

// isNull reports whether an entry of the page has no value.
func (p *pager) isNull(entry int) bool {
	return len(p.definitions) > 0 && p.definitions[entry] != p.column.depth
}

// locate returns where one of the page's values is.
func (p *pager) locate(value int) (*values, int) {
	if p.isCoded {
		return &p.dictionary, int(p.own.words[value])
	}
	return &p.own, value
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // fails only for a bad option
	return d
})

// lz4Raw is newer than the library.
const lz4Raw = format.CompressionCodec(7)

// uncompress makes no more bytes than the header states. The library's gzip and zstd have no such limit.
func (p *pager) uncompress(stored []byte, stated int32) (out []byte) {
	size := int(stated)
	p.file.spend(size)
	if size == 0 {
		return nil
	}
	const mostExpansion = 1 << 16 // no codec reaches it, so a damaged size need not be allocated
	if size/mostExpansion > len(stored) {
		panic(errors.New("a page cannot be as large as it says"))
	}
	var err error
	switch p.codec {
	case format.CompressionCodec_SNAPPY:
		if claimed, _ := cutUvarint(stored); claimed != uint64(size) {
			break
		}
		fallthrough
	case format.CompressionCodec_UNCOMPRESSED:
		out, err = compress.Uncompress(stored, p.codec)
	case format.CompressionCodec_GZIP:
		out, err = gunzip(stored, size)
	case format.CompressionCodec_ZSTD:
		out, err = zstdDecoder().DecodeAll(stored, make([]byte, 0, size))
	case lz4Raw:
		var made int
		out = make([]byte, size)
		made, err = lz4.UncompressBlock(stored, out)
		out = out[:made]
	default:
		panic(refusal(fmt.Sprintf("it is compressed with %v, which is not read; save it with snappy or zstd", p.codec)))
	}
	if err != nil || len(out) != size {
		panic(errors.New("a page cannot be uncompressed"))
	}
	return out
}

func gunzip(stored []byte, size int) ([]byte, error) {
	in, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return nil, err
	}
	out, err := io.ReadAll(io.LimitReader(in, int64(size)+1)) // which reaches the checksum
	return slices.Clip(out), err
}
