package slurmconf

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// variation is one of the things that a sweep asks for.
type variation struct {
	key, value string
	ofNodes    bool
	apply      func(*Inputs)
}

// variationsOf also returns the inputs without them.
func variationsOf(in Inputs) (variations []variation, plain Inputs) {
	plain = in
	plain.Changes, plain.Add, plain.Remove, plain.Scale = nil, "", "", 1
	for _, c := range in.Changes {
		if strings.EqualFold(c.Name, versionName) && in.Config.version == 0 { // it only describes the site
			plain.Changes = []Change{c}
			continue
		}
		ofNodes, _, _ := Scope(c.Name)
		apply := func(to *Inputs) { to.Changes = append(slices.Clone(to.Changes), c) }
		variations = append(variations, variation{Prefix + c.Name, c.Value, ofNodes, apply})
	}
	if !isNothing(in.Add) {
		variations = append(variations, variation{AddKey, in.Add, true, func(to *Inputs) { to.Add = in.Add }})
	}
	if !isNothing(in.Remove) {
		apply := func(to *Inputs) { to.Remove = in.Remove }
		variations = append(variations, variation{RemoveKey, in.Remove, true, apply})
	}
	if in.Scale != 1 {
		apply := func(to *Inputs) { to.Scale = in.Scale }
		variations = append(variations, variation{scaleKey, param.Format(in.Scale), true, apply})
	}
	return variations, plain
}

// markChanges marks the settings by which a sweep makes the site differ from its files. It compares
// what is built, since one value has many spellings, and a file that is silent still has a default.
func (b *Built) markChanges(in Inputs) {
	variations, plain := variationsOf(in)
	if variations == nil {
		return
	}
	asItIs, _ := build(plain) // the files alone may be faulty, and then every variation counts
	differs := func(other *Built) bool {
		return asItIs == nil || other == nil || !reflect.DeepEqual(asItIs.Clusters, other.Clusters)
	}
	if !differs(b) {
		return
	}
	matter := slices.DeleteFunc(slices.Clone(variations), func(v variation) bool {
		if len(variations) == 1 {
			return false
		}
		alone := plain
		v.apply(&alone)
		other, _ := build(alone)
		return !differs(other)
	})
	if len(matter) == 0 { // they act only together
		matter = variations
	}
	for _, v := range matter {
		b.listing.markChanged(v)
	}
}

func (l *listing) markChanged(v variation) {
	isListed := false
	for i := range l.rows {
		if l.rows[i].key == v.key {
			l.rows[i].Changed, isListed = true, true
		}
	}
	if !isListed {
		changed := model.Setting{Name: strings.TrimPrefix(v.key, Prefix), Value: v.value, Honoured: true, Changed: true}
		l.rows = append(l.rows, row{Setting: changed, ofNodes: v.ofNodes})
	}
}
