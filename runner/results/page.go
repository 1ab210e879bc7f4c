package results

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/golang/snappy"
	"github.com/xitongsys/parquet-go/parquet"

	"github.com/gridsweep/gridsweep/model/param"
)

// page is one column of a row group, ready to write. The library's own pages
// are five times slower to make, and their null counts and bounds are wrong in
// ways that make DuckDB and pandas return wrong rows.
type page struct {
	header *parquet.PageHeader
	raw    []byte // the header, then the compressed values
	stats  *parquet.Statistics
}

// pageEncoder turns batches into pages. It reuses its memory, so its pages last
// until it is next used.
type pageEncoder struct {
	pages             []page
	plain, compressed []byte
	serializer        *thrift.TSerializer
}

func (e *pageEncoder) encode(b *batch) ([]page, error) {
	if e.serializer == nil {
		e.serializer = thrift.NewTSerializer()
		e.serializer.Protocol = thrift.NewTCompactProtocolConf(e.serializer.Transport, nil)
	}
	e.pages = slices.Grow(e.pages[:0], len(b.columns))[:len(b.columns)]
	for i := range b.columns {
		if err := e.encodeColumn(&e.pages[i], b.fields[i].Type, &b.columns[i]); err != nil {
			return nil, err
		}
	}
	return e.pages, nil
}

func (e *pageEncoder) encodeColumn(p *page, t param.Type, v *vector) error {
	nulls := bytes.Count(v.defined, []byte{0})
	e.plain = appendLevels(e.plain[:0], v.defined, nulls)
	if t == param.Bool {
		e.plain = appendBits(e.plain, v.data)
	} else {
		e.plain = append(e.plain, v.data...)
	}
	// Snappy's output, unlike zstd's, is the same in every version and on every processor.
	e.compressed = snappy.Encode(e.compressed[:cap(e.compressed)], e.plain)

	p.stats = &parquet.Statistics{NullCount: new(int64(nulls))}
	p.stats.MinValue, p.stats.MaxValue = bounds(t, v.data)
	p.header = &parquet.PageHeader{
		Type:                 parquet.PageType_DATA_PAGE,
		UncompressedPageSize: int32(len(e.plain)),
		CompressedPageSize:   int32(len(e.compressed)),
		Crc:                  new(int32(crc32.ChecksumIEEE(e.compressed))),
		DataPageHeader: &parquet.DataPageHeader{
			NumValues:               int32(len(v.defined)),
			Encoding:                parquet.Encoding_PLAIN,
			DefinitionLevelEncoding: parquet.Encoding_RLE,
			RepetitionLevelEncoding: parquet.Encoding_RLE,
		},
	}
	header, err := e.serializer.Write(context.Background(), p.header)
	p.raw = append(append(p.raw[:0], header...), e.compressed...)
	return err
}

// appendLevels appends definition levels in the hybrid encoding, after their
// length: one repeated run if all are alike, or else one bit-packed run.
func appendLevels(out, defined []byte, nulls int) []byte {
	start := len(out)
	out = append(out, 0, 0, 0, 0)
	if rows := uint64(len(defined)); nulls == 0 || nulls == len(defined) {
		out = append(binary.AppendUvarint(out, rows<<1), defined[0])
	} else {
		out = appendBits(binary.AppendUvarint(out, (rows+7)/8<<1|1), defined)
	}
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-4))
	return out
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
		if text, data = cutText(data); bytes.Compare(text, least) < 0 {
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
