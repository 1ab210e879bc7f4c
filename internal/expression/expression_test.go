package expression

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

var variables = []Variable{
	{"wait", Number}, {"cores", Number}, {"tier", Text}, {"platform.cores", Number}, {"max", Number}, {"empty", Number},
}

func evaluate(e *Expression) any {
	values := map[string]float64{"wait": 30, "cores": 8, "platform.cores": 64, "max": 5}
	ev := e.Evaluator()
	for i, v := range e.Variables {
		if value, isSet := values[v.Name]; isSet {
			ev.SetNumber(i, value)
		} else if v.Kind == Text {
			ev.SetText(i, "gold")
		}
	}
	switch e.Kind {
	case Text:
		return ev.Text()
	case Truth:
		return ev.Truth()
	}
	return ev.Number()
}

func TestValues(t *testing.T) {
	for source, want := range map[string]any{
		"7 / 2": 3.5, "9223372036854775807 + 1": 0x1p63, "-(wait / 10) ** 3 * cores": -216.0, "(-2) ^ 3": -8.0,
		"2 ** -2": 0.25, "16 ** 0.5": 4.0, "-7.5 % 2": 0.5, "ceil(log2(cores))": 3.0, "log10(1000)": 3.0,
		"max(max, 1, cores)": 8.0, "min(Cores, platform.cores)": 8.0, "empty ?? 4": 4.0, "wait ?? 4": 30.0,
		`(tier == "gold") * 100`: 100.0, `-(tier in ["gold", "silver"])`: -1.0, "cores not in [8]": 0.0,
		"1 < cores + 1 <= 9": 1.0, "given(empty) or not given(tier)": 0.0, "empty > 0 or empty <= 0": 0.0,
		`cores > 4 ? "wide" : "narrow"`: "wide", `tier + "-a"`: "gold-a", `tier matches "^g"`: 1.0,
		"if cores > 8 { 1 } else { 2 }": 2.0, "round(exp(log(wait)))": 30.0, "1 / 0": math.Inf(1),
	} {
		e, err := Compile(source, variables, Any)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := evaluate(e); got != want {
			t.Errorf("%s = %v, want %v", source, got, want)
		}
	}
}

func TestFaultsHaveAPosition(t *testing.T) {
	for _, c := range []struct {
		source   string
		want     Kind
		position int
		cause    string
	}{
		{"cores * wiat", Number, 9, "unknown name wiat; did you mean wait?"},
		{"1 + platform.core", Number, 5, "did you mean platform.cores?"},
		{"wait +", Number, 6, "ends too soon"},
		{`tier = "gold"`, Truth, 6, "write == to compare"},
		{"1 if cores > 1 else 2", Number, 3, "CONDITION ? THEN"},
		{"tier == 1", Truth, 6, "text and number"},
		{"tier in [1]", Truth, 10, "number"},
		{"log(tier)", Number, 5, "text"},
		{"cores ? 1 : 2", Number, 1, "no condition"},
		{`1 + (cores > 1 ? 1 : "a")`, Number, 22, "of one type"},
		{"tier", Number, 1, "gives text, but a number"},
		{"cores", Truth, 1, "a condition is needed"},
		{"now()", Number, 1, "unknown function now"},
		{"sum(1..1000000000)", Number, 1, "unknown function sum"},
		{"wait in 1..9", Truth, 6, "needs a list"},
		{"let a = 1; a", Number, 5, "not allowed"},
		{"$env", Number, 1, "unknown name"},
		{`tier matches "("`, Truth, 6, "regexp"},
		{strings.Repeat("1+", maxLength), Number, maxLength + 1, "at most"},
	} {
		_, err := Compile(c.source, variables, c.want)
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.Position != c.position || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("%.40s: got %v, want %q at %d", c.source, err, c.cause, c.position)
		}
	}
}

func TestNames(t *testing.T) {
	names, err := Names("log(Duration) / a.b + duration")
	if err != nil || !slices.Equal(names, []string{"duration", "a.b"}) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestNestedChainsOfComparisonsAreBounded(t *testing.T) {
	_, err := Names(strings.Repeat("(1 < ", 60) + "x" + strings.Repeat(" < 2)", 60))
	if err == nil || !strings.Contains(err.Error(), "too many terms") {
		t.Errorf("got %v", err)
	}
}

// Whatever compiles must evaluate.
func FuzzCompile(f *testing.F) {
	for _, source := range []string{
		`tier in ["a"] ? -wait ** 2 : max(cores, 1) % 3`, `(cores > 1 ? tier : "b") + tier contains "a" and true`,
		"empty ?? 1 ?: 2", "wait | log()", `cores > 1 ? wait : cores < 2`, "1 < 2 < cores",
	} {
		f.Add(source)
	}
	f.Fuzz(func(_ *testing.T, source string) {
		for _, want := range []Kind{Any, Truth} {
			if e, err := Compile(source, variables, want); err == nil {
				evaluate(e)
			}
		}
	})
}

func BenchmarkEvaluate(b *testing.B) {
	e, _ := Compile("-(wait / max) ** 3 * cores", variables, Number)
	ev := e.Evaluator()
	for i := 0; b.Loop(); i++ {
		for v := range e.Variables {
			ev.SetNumber(v, float64(i+v)+0.5)
		}
		ev.Number()
	}
}
