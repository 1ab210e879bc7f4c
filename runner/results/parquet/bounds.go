package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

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
