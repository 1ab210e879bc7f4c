package sweep

import (
	"encoding/binary"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// digest is the sum of the hashes of a run's parameters. A sum depends on
// neither their order nor on those that the run does not take, and its fixed
// part is computed once.
type digest struct{ high, low uint64 }

func (d digest) plus(k *key, value any) digest {
	var buffer [96]byte
	hash := xxh3.Hash128Seed(appendValue(buffer[:0], value), k.salt)
	return digest{d.high + hash.Hi, d.low + hash.Lo}
}

// plusFolder adds the folder in which a subgrid's command starts, as seen from the
// sweep file: included files may give one command for different programs. A
// command from --set adds nothing: it is the only one, and its folder depends on the machine.
func (d digest) plusFolder(s *Sweep, g *subgrid) digest {
	for _, name := range commandKeys() {
		k := s.keys.find(name)
		if k == nil || g.slots[k.index] == nil || g.winners[k.index] == nil {
			continue
		}
		from := g.winners[k.index].Value.File
		folder, err := filepath.Rel(filepath.Dir(s.Origin), g.folders[name])
		if from != overridesPath && err == nil && folder != "." {
			d = d.plus(k, filepath.ToSlash(folder))
		}
	}
	return d
}

// id returns the ID of one replication, or with no seed that of a run that draws nothing.
func (d digest) id(seed *random.Seed) ID {
	var buffer [32]byte
	text := binary.LittleEndian.AppendUint64(buffer[:0], d.high)
	text = binary.LittleEndian.AppendUint64(text, d.low)
	if seed != nil {
		text = binary.LittleEndian.AppendUint64(text, uint64(seed.Seed))
		text = binary.LittleEndian.AppendUint64(text, uint64(seed.Replication))
	}
	return xxh3.Hash128(text).Bytes()
}

// appendValue encodes a value so that no other has the same bytes. 2 and 2.0
// are one value: a free-form parameter turns from one to the other when a
// fraction joins its axis.
func appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case bool:
		if value {
			return append(text, 't')
		}
		return append(text, 'f')
	case int64:
		return binary.LittleEndian.AppendUint64(append(text, 'i'), uint64(value))
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<62 {
			return binary.LittleEndian.AppendUint64(append(text, 'i'), uint64(int64(value)))
		}
		return binary.LittleEndian.AppendUint64(append(text, 'd'), math.Float64bits(value))
	case string:
		return appendText(append(text, 's'), value)
	case param.List:
		return appendText(append(text, 'j'), string(value))
	case []string:
		for _, element := range value {
			text = appendText(append(text, 'l'), element)
		}
	case *param.File:
		return appendFile(text, value)
	case []*param.File:
		for _, file := range value {
			text = appendText(appendFile(text, file), file.Name) // a program finds its files by name
		}
	}
	return text
}

func appendText(text []byte, value string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(value))), value...)
}

// appendFile encodes a file's contents, and the extension that decides its format.
func appendFile(text []byte, file *param.File) []byte {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(file.Name), ".gz"))
	text = appendText(appendText(append(text, 'p'), file.Hash), extension)
	if len(file.Included) > 0 {
		for _, name := range slices.Sorted(maps.Keys(file.Included)) {
			text = appendText(appendText(append(text, 'n'), name), file.Included[name].Hash)
		}
	}
	return text
}
