package expression

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser/operator"

	"github.com/gridsweep/gridsweep/model/param"
)

// rewriter refuses the syntax that is not allowed. It makes every number a float,
// and turns the operators whose results could differ between processors into calls.
type rewriter struct {
	source string
	find   func(name string) (Variable, bool)
	// known are suggested in place of a name that find lacks.
	known []Variable

	used     []Variable
	compared []Comparison
	nodes    int
	fault    error
}

func canonical(name string) string { return strings.ToLower(name) }

// keyOf names a variable for the library, so that it may share its name with a function.
func keyOf(variable int) string { return "v" + strconv.Itoa(variable) }

func (r *rewriter) refuse(n ast.Node, format string, args ...any) ast.Node {
	if r.fault == nil {
		r.fault = errorAt(r.source, n.Location().From, format, args...)
	}
	return n
}

// inPlaceOf gives a new node the position of the one that it replaces.
func inPlaceOf(old, replacement ast.Node) ast.Node {
	replacement.SetLocation(old.Location())
	return replacement
}

func (r *rewriter) rewrite(node ast.Node) ast.Node {
	// The two halves of a < b < c share b. So nodes are copied, and counted each time that they are met.
	if r.nodes++; r.nodes > maxLength {
		return r.refuse(node, "it has too many terms")
	}
	switch n := node.(type) {
	case *ast.FloatNode, *ast.StringNode, *ast.BoolNode:
		return n
	case *ast.IntegerNode:
		return inPlaceOf(n, &ast.FloatNode{Value: float64(n.Value)})
	case *ast.IdentifierNode, *ast.MemberNode:
		return r.variable(n)
	case *ast.UnaryNode:
		return inPlaceOf(n, &ast.UnaryNode{Operator: n.Operator, Node: r.operand(n, n.Node)})
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.ConditionalNode:
		return inPlaceOf(n, &ast.ConditionalNode{
			Cond: r.rewrite(n.Cond), Exp1: r.rewrite(n.Exp1), Exp2: r.rewrite(n.Exp2),
		})
	case *ast.CallNode:
		callee, isNamed := n.Callee.(*ast.IdentifierNode)
		if !isNamed {
			return r.refuse(n, "only a function's name may stand before its brackets, as in log(x)")
		}
		return r.call(n, canonical(callee.Value), n.Arguments...)
	case *ast.BuiltinNode:
		return r.call(n, n.Name, n.Arguments...)
	}
	return r.refuse(node, "this is not allowed here: use numbers, text, names, operators and functions")
}

// operand lets arithmetic take a condition as 1 or 0.
func (r *rewriter) operand(operation, node ast.Node) ast.Node {
	if isCondition(operation) {
		return r.rewrite(node)
	}
	return asNumber(r.rewrite(node))
}

func (r *rewriter) variable(node ast.Node) ast.Node {
	name, first := dottedName(node)
	if first == nil {
		return r.refuse(node, "only a name may stand before a dot, and nothing before square brackets")
	}
	v, isKnown := r.find(canonical(name))
	if !isKnown {
		var names []string
		for _, v := range r.known {
			if !slices.Contains(names, v.Name) {
				names = append(names, v.Name)
			}
		}
		return r.refuse(first, "unknown name %s; %s", name, param.Suggest(name, names))
	}
	if !slices.Contains(r.used, v) {
		r.used = append(r.used, v)
	}
	return inPlaceOf(first, &ast.IdentifierNode{Value: keyOf(slices.Index(r.used, v))})
}

// dottedName reads a name such as platform.cores. first is nil if the node is no name.
func dottedName(node ast.Node) (name string, first ast.Node) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value, n
	case *ast.MemberNode:
		if last, isName := n.Property.(*ast.StringNode); isName {
			name, first = dottedName(n.Node)
			return name + "." + last.Value, first
		}
	}
	return "", nil
}

func (r *rewriter) binary(n *ast.BinaryNode) ast.Node {
	switch n.Operator {
	case "**", "^":
		return r.call(n, "pow", n.Left, n.Right)
	case "%":
		return r.call(n, "mod", n.Left, n.Right)
	case "??":
		return r.call(n, "coalesce", n.Left, n.Right)
	case "in":
		return r.membership(n)
	case "..":
		return r.refuse(n, "there are no ranges; write 1 <= x <= 9")
	case "==", "!=":
		r.compare(n.Left, n.Right)
		r.compare(n.Right, n.Left)
	case "matches":
		if _, isFixed := n.Right.(*ast.StringNode); !isFixed {
			return r.refuse(n, "matches needs a pattern in quotes")
		}
	}
	return inPlaceOf(n, &ast.BinaryNode{Operator: n.Operator, Left: r.operand(n, n.Left), Right: r.operand(n, n.Right)})
}

// membership makes "x in [a, b]" a call, since the library would not check the list's types.
func (r *rewriter) membership(n *ast.BinaryNode) ast.Node {
	list, isList := n.Right.(*ast.ArrayNode)
	if !isList || len(list.Nodes) == 0 {
		return r.refuse(n, `in needs a list, such as ["gold", "silver"]`)
	}
	r.compare(n.Left, list.Nodes...)
	return r.call(n, membership, append([]ast.Node{n.Left}, list.Nodes...)...)
}

// compare notes the texts that a name is compared with, and explains one that lacks its quotes.
func (r *rewriter) compare(left ast.Node, others ...ast.Node) {
	name, first := dottedName(left)
	if first == nil {
		return
	}
	v, _ := r.find(canonical(name))
	for _, other := range others {
		switch n := other.(type) {
		case *ast.StringNode:
			r.compared = append(r.compared, Comparison{canonical(name), n.Value})
		case *ast.IdentifierNode:
			if _, isKnown := r.find(canonical(n.Value)); !isKnown && v.Kind == Text {
				r.refuse(n, "unknown name %s; text needs quotes: %q", n.Value, n.Value)
			}
		}
	}
}

func (r *rewriter) call(at ast.Node, name string, arguments ...ast.Node) ast.Node {
	if slices.Contains([]string{"mean", "median", "sum", "count"}, name) {
		return r.refuse(at, "unknown function %s; a metric over jobs is written {jobs: wait, statistic: %[1]s}", name)
	}
	if _, isKnown := functions()[name]; !isKnown {
		return r.refuse(at, "unknown function %s; %s", name, param.Suggest(name, functionNames()))
	}
	call := &ast.CallNode{Callee: inPlaceOf(at, &ast.IdentifierNode{Value: name})}
	for _, argument := range arguments {
		call.Arguments = append(call.Arguments, asNumber(r.rewrite(argument)))
	}
	return inPlaceOf(at, call)
}

// isCondition reports whether a node gives true or false.
func isCondition(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BoolNode:
		return true
	case *ast.UnaryNode:
		return n.Operator == "not" || n.Operator == "!"
	case *ast.BinaryNode:
		return operator.Binary[n.Operator].Precedence <= operator.Binary["=="].Precedence
	case *ast.ConditionalNode:
		return isCondition(n.Exp1) && isCondition(n.Exp2)
	case *ast.CallNode:
		callee, isNamed := n.Callee.(*ast.IdentifierNode)
		return isNamed && functions()[callee.Value].isCondition
	}
	return false
}

// asNumber makes a condition give 1 or 0, and leaves any other node as it is.
func asNumber(node ast.Node) ast.Node {
	if !isCondition(node) {
		return node
	}
	return inPlaceOf(node, &ast.ConditionalNode{Cond: node, Exp1: &ast.FloatNode{Value: 1}, Exp2: &ast.FloatNode{}})
}
