package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/golang/snappy"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// RowGroup is some rows, encoded.
type RowGroup []chunk

// chunk is one column of a row group, ready to write. The library's own pages
// are five times slower to make, and their null counts and bounds are wrong in
// ways that make DuckDB and pandas return wrong rows.
type chunk struct {
	// dictionary has a header only if all the values are one, as most parameters'
	// are. The other page then holds little but its nulls.
	dictionary, values page
	stats              *format.Statistics
}

type page struct {
	header *format.PageHeader
	raw    []byte // the header, then the compressed contents
}

// Encoder turns batches into row groups. It reuses its memory, so they last
// until it is next used.
type Encoder struct {
	chunks            []chunk
	plain, compressed []byte
	serializer        *thrift.TSerializer
}

// Encode encodes a batch that has rows. Every batch must have the same fields.
func (e *Encoder) Encode(b *Batch) (RowGroup, error) {
	if e.serializer == nil {
		e.serializer = thrift.NewTSerializer()
		e.serializer.Protocol = thrift.NewTCompactProtocolConf(e.serializer.Transport, nil)
		e.chunks = make([]chunk, len(b.Columns))
	}
	for i := range b.Columns {
		if err := e.encodeColumn(&e.chunks[i], b.Fields[i], &b.Columns[i]); err != nil {
			return nil, err
		}
	}
	return e.chunks, nil
}

func (e *Encoder) encodeColumn(c *chunk, field frame.Field, v *Vector) error {
	nulls := bytes.Count(v.defined, []byte{0})
	c.stats = &format.Statistics{NullCount: new(int64(nulls))}
	values := &format.DataPageHeader{
		NumValues: int32(len(v.defined)), Encoding: format.Encoding_PLAIN,
		DefinitionLevelEncoding: format.Encoding_RLE, RepetitionLevelEncoding: format.Encoding_RLE,
	}
	e.plain = appendLevels(e.plain[:0], v.defined, nulls)
	c.dictionary.header = nil

	switch only := onlyValue(field.Type, v.data, len(v.defined)-nulls); {
	case only != nil:
		c.stats.MinValue, c.stats.MaxValue = bounds(field.Type, only)
		values.Encoding = format.Encoding_RLE_DICTIONARY
		const bitWidth, code = 1, 0
		e.plain = append(binary.AppendUvarint(append(e.plain, bitWidth), uint64(len(v.defined)-nulls)<<1), code)
		dictionary := &format.DictionaryPageHeader{NumValues: 1, Encoding: format.Encoding_PLAIN}
		header := &format.PageHeader{Type: format.PageType_DICTIONARY_PAGE, DictionaryPageHeader: dictionary}
		if err := e.finishPage(&c.dictionary, header, only); err != nil {
			return err
		}
		c.dictionary.header.DataPageHeader = new(format.DataPageHeader) // the library counts each page's values there
	case field.Type == param.Bool:
		c.stats.MinValue, c.stats.MaxValue = bounds(field.Type, v.data)
		e.plain = appendBits(e.plain, v.data)
	default:
		// Bounds on text are slow to find, and only those on the Key let a reader skip much.
		if field.Type != param.String || field == Key {
			c.stats.MinValue, c.stats.MaxValue = bounds(field.Type, v.data)
		}
		e.plain = append(e.plain, v.data...)
	}
	return e.finishPage(&c.values, &format.PageHeader{Type: format.PageType_DATA_PAGE, DataPageHeader: values}, e.plain)
}

// onlyValue returns the encoded value that data repeats, or nil if it has others
// or too few to be worth a dictionary.
func onlyValue(t param.Type, data []byte, count int) []byte {
	const fewest = 16
	if t == param.Bool || count < fewest { // pandas cannot read a dictionary of booleans
		return nil
	}
	size := 8
	if t == param.String {
		size = 4 + int(binary.LittleEndian.Uint32(data))
	}
	if len(data) != size*count || !bytes.Equal(data[size:], data[:len(data)-size]) {
		return nil
	}
	return data[:size]
}

// finishPage compresses a page and completes its header.
func (e *Encoder) finishPage(p *page, header *format.PageHeader, contents []byte) error {
	// Snappy's output, unlike zstd's, is the same in every version and on every processor.
	e.compressed = snappy.Encode(e.compressed[:cap(e.compressed)], contents)
	header.UncompressedPageSize = int32(len(contents))
	header.CompressedPageSize = int32(len(e.compressed))
	header.Crc = new(int32(crc32.ChecksumIEEE(e.compressed)))
	encoded, err := e.serializer.Write(context.Background(), header)
	p.header = header
	p.raw = append(append(p.raw[:0], encoded...), e.compressed...)
	return err
}

// appendLevels appends definition levels in the hybrid encoding, after their
// length: one repeated run if all are alike, or else one bit-packed run.
func appendLevels(out, defined []byte, nulls int) []byte {
	rows := uint64(len(defined))
	if nulls == 0 || nulls == len(defined) {
		return appendRun(out, rows, defined[0])
	}
	packed := appendBits(binary.AppendUvarint(nil, (rows+7)/8<<1|1), defined)
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(packed))), packed...)
}

func appendRun(out []byte, rows uint64, level byte) []byte {
	run := append(binary.AppendUvarint(nil, rows<<1), level)
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(run))), run...)
}

func appendBits(out, flags []byte) []byte {
	for group := range slices.Chunk(flags, 8) {
		var packed byte
		for i, flag := range group {
			packed |= flag << i
		}
		out = append(out, packed)
	}
	return out
}

// bounds returns the least and greatest value as Parquet's statistics hold
// them, or nil.
func bounds(t param.Type, data []byte) (least, greatest []byte) {
	switch {
	case len(data) == 0:
		return nil, nil
	case t == param.Bool:
		return []byte{slices.Min(data)}, []byte{slices.Max(data)}
	case t == param.String:
		return textBounds(data)
	case t == param.Int:
		low, high := numberBounds(data, func(bits int64) int64 { return bits })
		return plainInt(low), plainInt(high)
	}
	// Flipping a negative float's other bits makes floats sort as integers do.
	order := func(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }
	low, high := numberBounds(data, order)
	low, high = order(low), order(high)
	const negativeZero = math.MinInt64
	if low == 0 {
		low = negativeZero // the format asks for bounds that take in both zeros
	}
	if high == negativeZero {
		high = 0
	}
	return plainInt(low), plainInt(high)
}

func plainInt(bits int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(bits)) }

func numberBounds(data []byte, order func(bits int64) int64) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for ; len(data) >= 8; data = data[8:] {
		value := order(int64(binary.LittleEndian.Uint64(data)))
		low, high = min(low, value), max(high, value)
	}
	return low, high
}

func textBounds(data []byte) (least, greatest []byte) {
	const longest = 256 // longer bounds would only swell the footer
	least, data = cutText(data)
	greatest = least
	for len(data) > 0 {
		var text []byte
		text, data = cutText(data)
		if bytes.Compare(text, least) < 0 {
			least = text
		} else if bytes.Compare(text, greatest) > 0 {
			greatest = text
		}
	}
	if max(len(least), len(greatest)) > longest {
		return nil, nil
	}
	return bytes.Clone(least), bytes.Clone(greatest)
}

// cutText splits off the first of some plainly encoded texts.
func cutText(data []byte) (text, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:]
}
