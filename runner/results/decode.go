package results

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/golang/snappy"
	"github.com/xitongsys/parquet-go/compress"
	"github.com/xitongsys/parquet-go/parquet"

	"github.com/gridsweep/gridsweep/model/param"
)

// pageDecoder decodes our own pages, and the dictionary pages that pandas and
// DuckDB write when they save a table again. Damaged input may make it panic.
type pageDecoder struct {
	plain          []byte
	levels, coding []uint32
}

func (d *pageDecoder) decodeChunk(c *Column, chunk []byte, codec parquet.CompressionCodec, optional bool, rows int) error {
	var dictionary *Column
	for rows > 0 {
		header := parquet.NewPageHeader()
		rest, err := decodeThrift(header, chunk)
		if err != nil {
			return err
		}
		chunk = rest[header.CompressedPageSize:]
		data, err := d.uncompress(header, rest[:header.CompressedPageSize], codec)
		if err != nil {
			return err
		}
		switch page := header.DataPageHeader; {
		case header.DictionaryPageHeader != nil:
			dictionary = &Column{Field: c.Field}
			d.levels = appendRepeated(d.levels[:0], 1, min(len(data), int(header.DictionaryPageHeader.NumValues)))
			decodePlain(dictionary, d.levels, data)
		case page != nil && int(page.NumValues) <= rows:
			rows -= int(page.NumValues)
			err = d.decodePage(c, page, data, optional, dictionary)
		default:
			err = fmt.Errorf("column %s has a page of an unknown kind or size", c.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *pageDecoder) uncompress(header *parquet.PageHeader, data []byte, codec parquet.CompressionCodec) (plain []byte, err error) {
	if header.Crc != nil && uint32(*header.Crc) != crc32.ChecksumIEEE(data) {
		return nil, errors.New("a page fails its checksum")
	}
	if codec != parquet.CompressionCodec_SNAPPY {
		return compress.Uncompress(data, codec)
	}
	if size, _ := snappy.DecodedLen(data); size != int(header.UncompressedPageSize) {
		return nil, snappy.ErrCorrupt
	}
	d.plain, err = snappy.Decode(d.plain[:cap(d.plain)], data)
	return d.plain[:len(d.plain):len(d.plain)], err
}

func (d *pageDecoder) decodePage(c *Column, page *parquet.DataPageHeader, data []byte, optional bool, dictionary *Column) error {
	if rows := int(page.NumValues); optional {
		var levels []byte
		levels, data = cutText(data)
		d.levels = appendHybrid(d.levels[:0], levels, 1, rows)
		if len(d.levels) < rows {
			return fmt.Errorf("column %s is short", c.Name)
		}
	} else {
		d.levels = appendRepeated(d.levels[:0], 1, rows)
	}
	switch page.Encoding {
	case parquet.Encoding_PLAIN:
		decodePlain(c, d.levels, data)
	case parquet.Encoding_PLAIN_DICTIONARY, parquet.Encoding_RLE_DICTIONARY:
		d.decodeCoded(c, data, dictionary)
	default:
		return fmt.Errorf("column %s has the encoding %s, which %s does not read", c.Name, page.Encoding, program)
	}
	return nil
}

func (d *pageDecoder) decodeCoded(c *Column, data []byte, dictionary *Column) {
	d.coding = d.coding[:0]
	if len(data) > 0 {
		d.coding = appendHybrid(d.coding, data[1:], int(data[0]), len(d.levels))
	}
	next := 0
	for _, level := range d.levels {
		if level == 0 {
			c.addNull()
			continue
		}
		c.addFrom(dictionary, int(d.coding[next]))
		next++
	}
}

func decodePlain(c *Column, levels []uint32, data []byte) {
	t, next := c.Type, 0
	isFloat := t == param.Float
	isInt := t == param.Int
	isText := t == param.String
	for _, level := range levels {
		switch {
		case level == 0:
			c.addNull()
		case isFloat:
			c.floats = append(c.floats, math.Float64frombits(binary.LittleEndian.Uint64(data)))
			data = data[8:]
		case isInt:
			c.addInt(int64(binary.LittleEndian.Uint64(data)))
			data = data[8:]
		case isText:
			var text []byte
			text, data = cutText(data)
			c.addText(text)
		default:
			c.addInt(int64(data[next/8] >> (next % 8) & 1))
			next++
		}
	}
}

// appendHybrid decodes up to limit values of the given width in bits from
// Parquet's mix of repeated and bit-packed runs.
func appendHybrid(out []uint32, data []byte, width, limit int) []uint32 {
	for len(out) < limit {
		header, size := binary.Uvarint(data)
		if size <= 0 {
			break
		}
		data = data[size:]
		count := int(min(header>>1, uint64(limit)))
		if header&1 == 0 {
			var value [4]byte
			data = data[copy(value[:(width+7)/8], data):]
			out = appendRepeated(out, binary.LittleEndian.Uint32(value[:]), count)
			continue
		}
		var bits uint64
		held := 0
		for range count * 8 {
			for ; held < width; held += 8 {
				bits |= uint64(data[0]) << held
				data = data[1:]
			}
			out = append(out, uint32(bits&(1<<width-1)))
			bits, held = bits>>width, held-width
		}
	}
	return out[:min(len(out), limit)]
}

func appendRepeated(out []uint32, value uint32, count int) []uint32 {
	for range count {
		out = append(out, value)
	}
	return out
}
