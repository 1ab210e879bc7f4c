package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xitongsys/parquet-go/encoding"
	"github.com/xitongsys/parquet-go/layout"
	format "github.com/xitongsys/parquet-go/parquet"
)

// The library decodes packed differences. The rest is decoded here, for reasons that library_test.go shows: its
// decoders of texts and runs allocate whatever a damaged file claims, those of numbers and codes take six times as
// long, and it cannot join the streams of integers. On short data these panic, which guard reports as damage.

// values are a page's or a dictionary's. Booleans, integers and the bits of a float64 are words.
type values struct {
	words []uint64
	texts [][]byte
}

var errEncoding = errors.New("its values do not fit their encoding")

// width returns the bytes of a value, or 0 if values differ in that.
func width(element *format.SchemaElement) int {
	switch element.GetType() {
	case format.Type_INT32, format.Type_FLOAT:
		return 4
	case format.Type_INT64, format.Type_DOUBLE:
		return 8
	case format.Type_INT96:
		return 12
	case format.Type_FIXED_LEN_BYTE_ARRAY:
		return int(element.GetTypeLength())
	}
	return 0
}

// decode reads values in any encoding but a dictionary's. spend is told of the bytes that it makes up.
func (v *values) decode(data []byte, e format.Encoding, element *format.SchemaElement, count int, spend func(int)) {
	v.words, v.texts = v.words[:0], v.texts[:0]
	if count == 0 {
		return
	}
	t := element.GetType()
	switch {
	case e == format.Encoding_PLAIN:
		v.decodePlain(data, element, count)
	case e == format.Encoding_BYTE_STREAM_SPLIT:
		v.decodePlain(joinStreams(data, width(element)), element, count)
	case e == format.Encoding_RLE && t == format.Type_BOOLEAN:
		v.words = appendHybrid(v.words, data[4:], 1, count)
	case e == format.Encoding_DELTA_BINARY_PACKED:
		v.words, _ = cutDeltas(data, t, count)
	case e == format.Encoding_DELTA_LENGTH_BYTE_ARRAY:
		v.decodeLengths(data, count)
	case e == format.Encoding_DELTA_BYTE_ARRAY:
		v.decodePrefixes(data, count, spend)
	default:
		panic(fmt.Errorf("a page has the unknown encoding %v", e))
	}
}

func (v *values) decodePlain(data []byte, element *format.SchemaElement, count int) {
	size := width(element)
	if size == 4 || size == 8 {
		v.words = slices.Grow(v.words, min(count, len(data)))
	}
	switch element.GetType() {
	case format.Type_BOOLEAN:
		v.words = appendPacked(v.words, data, 1, count)
	case format.Type_INT32:
		for i := range count {
			v.words = append(v.words, uint64(int32(binary.LittleEndian.Uint32(data[4*i:]))))
		}
	case format.Type_FLOAT:
		for i := range count {
			single := math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
			v.words = append(v.words, math.Float64bits(float64(single)))
		}
	case format.Type_INT64, format.Type_DOUBLE:
		for i := range count {
			v.words = append(v.words, binary.LittleEndian.Uint64(data[8*i:]))
		}
	case format.Type_BYTE_ARRAY:
		for range count {
			var text []byte
			text, data = cutText(data)
			v.texts = append(v.texts, text)
		}
	default:
		for i := range count {
			v.texts = append(v.texts, data[size*i:size*(i+1)])
		}
	}
}

func (v *values) decodeLengths(data []byte, count int) {
	lengths, data := cutDeltas(data, format.Type_INT32, count)
	for _, length := range lengths {
		v.texts, data = append(v.texts, data[:length]), data[length:]
	}
}

// decodePrefixes reads texts that each start with a part of the one before.
func (v *values) decodePrefixes(data []byte, count int, spend func(int)) {
	shared, data := cutDeltas(data, format.Type_INT32, count)
	v.decodeLengths(data, count)
	var previous []byte
	for i, suffix := range v.texts {
		prefix := previous[:shared[i]]
		spend(len(prefix))
		previous = slices.Clip(slices.Concat(prefix, suffix))
		v.texts[i] = previous
	}
}

// joinStreams undoes the encoding that stores all first bytes, then all second bytes, and so on.
func joinStreams(data []byte, size int) []byte {
	joined, count := make([]byte, len(data)), len(data)/size
	for stream := range size {
		for i, b := range data[stream*count : (stream+1)*count] {
			joined[i*size+stream] = b
		}
	}
	return joined
}

// appendPacked appends numbers of so many bits each, the lowest bit first.
func appendPacked(out []uint64, data []byte, bits, count int) []uint64 {
	if bits > 64 || count*bits > 8*len(data) {
		panic(errEncoding)
	}
	mask := uint64(1)<<bits - 1
	for i := range count {
		rest, shift := data[i*bits/8:], i*bits%8
		if len(rest) < 9 {
			var padded [9]byte
			copy(padded[:], rest)
			rest = padded[:]
		}
		out = append(out, (binary.LittleEndian.Uint64(rest)>>shift|uint64(rest[8])<<(64-shift))&mask)
	}
	return out
}

func cutUvarint(data []byte) (uint64, []byte) {
	value, size := binary.Uvarint(data)
	if size <= 0 {
		panic(errEncoding)
	}
	return value, data[size:]
}

// appendHybrid appends numbers that are stored in runs, each either repeated or packed.
func appendHybrid(out []uint64, data []byte, bits, count int) []uint64 {
	out = slices.Grow(out, count)
	for count > 0 {
		header, rest := cutUvarint(data)
		length := int(min(header>>1, uint64(count)))
		if header&1 == 1 {
			size := length * bits
			length = min(8*length, count)
			out, data = appendPacked(out, rest, bits, length), rest[min(size, len(rest)):]
		} else {
			var value [8]byte
			size := (bits + 7) / 8
			copy(value[:], rest[:size])
			for range length {
				out = append(out, binary.LittleEndian.Uint64(value[:]))
			}
			data = rest[size:]
		}
		count -= length
	}
	return out
}

// cutDeltas splits off integers that are stored as packed differences. The library trusts the sizes in their
// header, and makes zeros of missing bytes, so both are checked here.
func cutDeltas(data []byte, t format.Type, count int) (integers []uint64, rest []byte) {
	const largestBlock, smallestPart = 1 << 16, 8
	blockSize, rest := cutUvarint(data)
	parts, rest := cutUvarint(rest)
	total, _ := cutUvarint(rest)
	if total != uint64(count) || blockSize > largestBlock || parts > blockSize/smallestPart {
		panic(errEncoding)
	}
	in := bytes.NewReader(append(slices.Clip(data), 0)) // the last byte is read only if data is short
	boxed, err := layout.ReadDataPageValues(in, format.Encoding_DELTA_BINARY_PACKED, t, -1, total, 0)
	if err != nil || in.Len() == 0 {
		panic(errEncoding)
	}
	for _, integer := range encoding.ToInt64(boxed) {
		integers = append(integers, uint64(integer))
	}
	return integers, data[len(data)+1-in.Len():]
}
