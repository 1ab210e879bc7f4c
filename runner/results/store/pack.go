package store

import (
	"github.com/golang/snappy"

	"github.com/gridsweep/gridsweep/runner/results/parquet"
)

// packer moves batches in and out of records.
type packer struct{ plain []byte }

// pack compresses a batch into the memory of packed, and empties it.
func (p *packer) pack(packed []byte, b *parquet.Batch) []byte {
	if b.Rows() == 0 {
		return packed[:0]
	}
	p.plain = p.plain[:0]
	for i := range b.Columns {
		defined, data := b.Columns[i].Raw()
		p.plain = appendSized(appendSized(p.plain, defined), data)
	}
	b.Reset()
	return snappy.Encode(packed[:cap(packed)], p.plain)
}

// unpack adds the rows that pack made to a batch with the same fields.
func (p *packer) unpack(b *parquet.Batch, packed []byte) (err error) {
	if p.plain, err = snappy.Decode(p.plain[:cap(p.plain)], packed); err != nil {
		return err
	}
	rest := p.plain
	for i := range b.Columns {
		var defined, data []byte
		defined, rest = cutSized(rest)
		data, rest = cutSized(rest)
		b.Columns[i].AddRaw(defined, data)
	}
	return nil
}
