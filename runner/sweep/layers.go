package sweep

import (
	"cmp"
	"slices"

	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"

	"github.com/gridsweep/gridsweep/model/param"
)

// layering is the stack of blocks for one choice of cases in one study.
type layering struct {
	// bindings are all that the blocks hold, and winners, by key, the topmost.
	bindings []*binding
	winners  []*binding
	// implied has the defaults that the winners give other keys.
	implied map[string]string
	// folders is for param.Values.
	folders map[string]string
}

// layer stacks blocks, lowest first.
func (r *keyring) layer(blocks []*block) (*layering, error) {
	l := &layering{winners: make([]*binding, len(r.keys)), implied: map[string]string{}}
	layers := koanf.New("\x00") // with a dot, koanf would nest keys, and keep a twin of each
	for _, b := range blocks {
		positions := map[string]any{}
		for _, one := range b.bindings() {
			positions[one.key.Key] = len(l.bindings)
			l.bindings = append(l.bindings, one)
		}
		if err := layers.Load(confmap.Provider(positions, ""), nil); err != nil {
			return nil, err
		}
	}
	for _, name := range layers.Keys() {
		winner := l.bindings[layers.Int(name)]
		l.winners[winner.key.index] = winner
		for _, p := range winner.key.declarations {
			for other, value := range p.Implies {
				l.implied[other] = cmp.Or(l.implied[other], value)
			}
		}
	}
	return l, nil
}

// resolution works out which keys one shape takes, and their first values.
type resolution struct {
	keys *keyring
	*layering
	// rowOf gives the row that the shape has of an axis.
	rowOf func(*axis) int
	// By key: the declaration that applies, if any, and the value.
	applies []*param.Param
	values  []any
	done    []bool
}

func (r *keyring) resolve(l *layering, rowOf func(*axis) int) *resolution {
	count := len(r.keys)
	res := &resolution{r, l, rowOf, make([]*param.Param, count), make([]any, count), make([]bool, count)}
	for _, k := range r.keys {
		res.value(k)
	}
	return res
}

func (r *resolution) value(k *key) any {
	if r.done[k.index] {
		return r.values[k.index]
	}
	r.done[k.index] = true
	at := slices.IndexFunc(k.declarations, r.holds)
	if at < 0 {
		return nil
	}
	p := k.declarations[at]
	value := p.Default
	if winner := r.winners[k.index]; winner != nil {
		value = winner.values[r.rowOf(winner.axis)]
	} else if text, ok := r.implied[k.Key]; ok {
		value = text
	}
	r.applies[k.index], r.values[k.index] = p, value
	return value
}

func (r *resolution) holds(p *param.Param) bool {
	if p.When == nil {
		return true
	}
	selector := r.keys.byName[p.When.Key]
	if selector == nil {
		return false
	}
	selected, _ := r.value(selector).(string)
	return slices.Contains(p.When.Values, selected)
}

// isLive reports whether a binding gives the shape a value.
func (r *resolution) isLive(b *binding) bool {
	return r.winners[b.key.index] == b && r.applies[b.key.index] != nil
}

// checkRequired finds a parameter that has no default and was not given.
func (r *resolution) checkRequired(sweepFile string) error {
	for _, k := range r.keys.keys {
		p := r.applies[k.index]
		if p == nil || !p.Required || r.values[k.index] != nil {
			continue
		}
		if p.When != nil {
			if selector := r.winners[r.keys.byName[p.When.Key].index]; selector != nil {
				return selector.Errorf("%s needs %s, which is not set", r.values[selector.key.index], k.Key)
			}
		}
		return &param.InputError{File: sweepFile, Key: k.Key, Cause: "it is required, and is not set"}
	}
	return nil
}
