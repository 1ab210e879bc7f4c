// Package expression checks and evaluates the formulas of sweep files, with expr-lang/expr.
//
// It takes the part of that language which has no loops and builds no collections, so an expression
// costs no more than its length allows. Every number is a float64, and NaN stands for a missing one.
// Nothing can read a file, the clock or the environment, and results are the same on every processor.
package expression

import (
	"math"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// maxLength is the most bytes that an expression may have.
const maxLength = 4000

// Kind is the type of a variable or result.
type Kind string

// The kinds, as messages name them.
const (
	Number Kind = "a number"
	Text   Kind = "text"
	Truth  Kind = "a condition"
	// Any asks Compile for a number or text, whichever the expression gives.
	Any Kind = ""
)

// Variable is a name that an expression may use, in any letter case. It may have dots.
// Its Kind is Number or Text.
type Variable struct {
	Name string
	Kind Kind
}

// Expression is a checked formula. It is safe for concurrent use.
type Expression struct {
	// Variables are those that it uses, in the order of their first use.
	Variables []Variable
	Kind      Kind
	program   *vm.Program
}

// Names returns the variables that an expression names, in lower case. It checks
// all that does not depend on what they are. Its error is an *Error.
func Names(source string) (names []string, err error) {
	r := rewriter{source: source, find: anyName}
	if _, err := r.parse(); err != nil {
		return nil, err
	}
	for _, v := range r.used {
		names = append(names, v.Name)
	}
	return names, nil
}

func anyName(name string) (Variable, bool) { return Variable{Name: name}, true }

// Comparison is a test of whether a variable, named in lower case, equals a fixed text.
type Comparison struct{ Name, Text string }

// Comparisons returns those that an expression makes with ==, != and in. A faulty one has none.
func Comparisons(source string) []Comparison {
	r := rewriter{source: source, find: anyName}
	if _, err := r.parse(); err != nil {
		return nil
	}
	return r.compared
}

// Compile checks an expression. Where a number is wanted, a condition gives 1 or 0.
// Of variables that share a name, the first holds. Its error is an *Error.
func Compile(source string, variables []Variable, want Kind) (*Expression, error) {
	r := rewriter{source: source, known: variables, find: func(name string) (Variable, bool) {
		at := slices.IndexFunc(variables, func(v Variable) bool { return canonical(v.Name) == name })
		if at < 0 {
			return Variable{}, false
		}
		return variables[at], true
	}}
	tree, err := r.parse()
	if err != nil {
		return nil, err
	}
	if want != Truth {
		tree.Node = asNumber(tree.Node)
	}
	e := &Expression{Variables: r.used}
	config := newConfig()
	expr.Env(e.Evaluator().values)(config)
	result, err := checker.Check(tree, config)
	if err != nil {
		return nil, fromLibrary(source, err)
	}
	if choice, isMixed := ast.Find(tree.Node, hasNoKind).(*ast.ConditionalNode); isMixed {
		return nil, errorAt(source, choice.Exp2.Location().From, "the two cases of a choice must be of one type")
	}
	if e.Kind = kindOf(result); want != Any && e.Kind != want {
		return nil, errorAt(source, 0, "it gives %s, but %s is needed%s", e.Kind, want, hintFor(want))
	}
	if e.program, err = compiler.Compile(tree, config); err != nil {
		return nil, fromLibrary(source, err)
	}
	return e, nil
}

func hasNoKind(node ast.Node) bool {
	_, isChoice := node.(*ast.ConditionalNode)
	return isChoice && kindOf(node.Type()) == Any
}

func newConfig() *conf.Config {
	config := conf.CreateNew()
	for name, f := range functions() {
		expr.Function(name, f.call, f.signatures...)(config)
	}
	return config
}

func (r *rewriter) parse() (*parser.Tree, error) {
	if len(r.source) > maxLength {
		return nil, errorAt(r.source, maxLength, "an expression may have at most %d characters", maxLength)
	}
	tree, err := parser.Parse(r.source)
	if err != nil {
		return nil, fromLibrary(r.source, err)
	}
	if tree.Node = r.rewrite(tree.Node); r.fault != nil {
		return nil, r.fault
	}
	return tree, nil
}

// Evaluator holds the values of an expression's variables, for one goroutine.
type Evaluator struct {
	program *vm.Program
	machine vm.VM
	keys    []string
	values  map[string]any
}

// Evaluator returns one in which every variable is missing.
func (e *Expression) Evaluator() *Evaluator {
	ev := &Evaluator{program: e.program, values: map[string]any{}}
	for i, v := range e.Variables {
		ev.keys = append(ev.keys, keyOf(i))
		if v.Kind == Text {
			ev.SetText(i, "")
		} else {
			ev.SetNumber(i, math.NaN())
		}
	}
	return ev
}

// SetNumber gives a value to Variables[variable].
func (ev *Evaluator) SetNumber(variable int, value float64) { ev.values[ev.keys[variable]] = value }

// SetText is SetNumber for text.
func (ev *Evaluator) SetText(variable int, value string) { ev.values[ev.keys[variable]] = value }

// Number evaluates an expression of that Kind. The result may be NaN or infinite.
func (ev *Evaluator) Number() float64 { return ev.run().(float64) }

// Text evaluates an expression of that Kind.
func (ev *Evaluator) Text() string { return ev.run().(string) }

// Truth evaluates a condition.
func (ev *Evaluator) Truth() bool { return ev.run().(bool) }

func (ev *Evaluator) run() any {
	result, err := ev.machine.Run(ev.program, ev.values)
	if err != nil {
		panic(err) // Compile admits nothing that can fail
	}
	return result
}
