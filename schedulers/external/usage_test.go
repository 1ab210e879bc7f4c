package external

import (
	"strings"
	"testing"
)

func TestOnlyLikelyTyposCountAsMisspellings(t *testing.T) {
	for pair, want := range map[string]bool{
		"wieght weight": true, "weigth weight": true, "weights weight": true, "K k": true, "maxwait max_wait": true,
		"w1 w2": false, "alpha1 alpha2": false, "alpha alpha10": false, "min_wait max_wait": false, "a b": false,
	} {
		if name, meant, _ := strings.Cut(pair, " "); isTypo(name, meant) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}
