package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxNodes = 120
	maxDepth = 8
	// A tree deeper than roomyDepth has no room for details or the labels of moves.
	roomyDepth = 3
)

// A branch is a node with its place, and the moves along the link to its parent.
type branch struct {
	Node
	parent   *branch
	children []*branch
	depth    int
	y        float64
	down, up []Move
	// pushed is the step that merges its children into it, and isNew marks it as that step's result.
	pushed Move
	isNew  bool
}

// tree draws the root at the left and one leaf on each line.
func (l *layout) tree(s *scene, panel Panel) {
	branches := linkNodes(panel.Nodes)
	branches = branches[:min(len(branches), maxNodes)]
	branches = slices.DeleteFunc(branches, func(b *branch) bool { return b.depth > maxDepth })
	if len(branches) < len(panel.Nodes) {
		l.note("The %d resources nearest the root are shown, of %s.", len(branches), count(len(panel.Nodes)))
	}
	depth := 0
	for _, b := range branches {
		depth = max(depth, b.depth)
	}
	roomy, lines := depth <= roomyDepth, 0.0
	stages := pushStages(panel)
	if roomy && len(stages) > 0 {
		for _, stage := range stages {
			lines = stage.draw(s, lines)
		}
		l.note("Solid links are those of the next step, and a darker box is the node that a step has just made.")
	} else {
		moves := panel.Moves
		if arePushes(panel) {
			moves = labelMasters(branches, moves)
		}
		route(branches, moves)
		lines = drawBranches(s, branches, 0, roomy)
		if len(moves) > 0 {
			l.note("Numbers on a link are the steps that use it, in order: → away from the root, ← towards it.")
		}
	}
	s.x, s.y = blank(-.01, float64(depth)+nodeWidth+.01), blank(-.5, max(lines, 1)-.5)
	lineHeight := 24.0
	if roomy {
		lineHeight = 38
	}
	s.y.reversed, s.height = true, 30+lineHeight*max(lines, 1)
}

// drawBranches draws from a line down, and returns the next line.
func drawBranches(s *scene, branches []*branch, line float64, roomy bool) (next float64) {
	for _, b := range branches {
		if b.parent != nil {
			b.parent.children = append(b.parent.children, b)
		}
	}
	for _, b := range branches {
		if b.parent == nil {
			line = b.spread(line)
		}
	}
	for _, b := range branches {
		b.draw(s, roomy)
	}
	return line
}

// linkNodes links the nodes, and returns those that a root leads to, nearest first.
func linkNodes(nodes []Node) []*branch {
	below, named := map[string][]Node{}, map[string]bool{}
	for _, n := range nodes {
		named[n.Name] = true
	}
	var branches []*branch
	for _, n := range nodes {
		if n.Parent == "" || !named[n.Parent] {
			branches = append(branches, &branch{Node: n})
		} else {
			below[n.Parent] = append(below[n.Parent], n)
		}
	}
	for i := 0; i < len(branches); i++ {
		b := branches[i]
		for _, n := range below[b.Name] {
			branches = append(branches, &branch{Node: n, parent: b, depth: b.depth + 1})
		}
		delete(below, b.Name)
	}
	return branches
}

// route notes each move on every link between its ends.
func route(branches []*branch, moves []Move) {
	named := map[string]*branch{}
	for _, b := range branches {
		named[b.Name] = b
	}
	for _, m := range moves {
		for from, to := named[m.From], named[m.To]; from != nil && to != nil && from != to; {
			if from.depth > to.depth {
				from.up = append(from.up, m)
				from = from.parent
			} else {
				to.down = append(to.down, m)
				to = to.parent
			}
		}
	}
}

// spread gives each leaf the next line and centres a parent on its children.
func (b *branch) spread(line float64) (next float64) {
	if len(b.children) == 0 {
		b.y = line
		return line + 1
	}
	for _, child := range b.children {
		line = child.spread(line)
	}
	b.y = (b.children[0].y + b.children[len(b.children)-1].y) / 2
	return line
}

// nodeWidth is the share of a level that a node's box takes.
const nodeWidth = .5

func (b *branch) draw(s *scene, roomy bool) {
	x := float64(b.depth)
	if b.parent != nil {
		fork, link := x-1+nodeWidth+.06, style{colour: grey, width: .8, dash: dashes[2]}
		if len(b.down)+len(b.up) > 0 {
			link = style{colour: blue, width: lineWidth}
		}
		start := point{x - 1 + nodeWidth, b.parent.y}
		s.add("", rules, link, through(start, point{fork, start.y}, point{fork, b.y}, point{x, b.y}))
		if len(b.down) > 0 {
			s.add("", labels, style{colour: ink, align: 1, lift: 7}, caption(x, b.y, stepList(b.down, roomy)+" →"))
		}
		if len(b.up) > 0 {
			s.add("", labels, style{colour: ink, align: 1, lift: -7}, caption(x, b.y, "← "+stepList(b.up, roomy)))
		}
	}
	box := rectangle(x, b.y-.38, x+nodeWidth, b.y+.38)
	box.tip = phrase("\n", b.Name, b.Detail)
	moves := slices.Concat(b.down, b.up)
	for _, m := range moves[:min(len(moves), 12)] {
		box.tip += "\n" + phrase(", ", fmt.Sprintf("Step %d: %s to %s", m.Step, m.From, m.To), m.Label)
	}
	fill, title := style{colour: sky, transparency: .82, edge: blue}, shorten(b.Name, 22)
	if b.isNew {
		fill.transparency = .5
	}
	if b.pushed.Label != "" {
		box.tip += fmt.Sprintf("\nAfter step %d: %s", b.pushed.Step, b.pushed.Label)
		if roomy {
			title = shorten(b.Name, 8) + " → " + shorten(b.pushed.Label, 13)
		}
	}
	s.add("", boxes, fill, box)
	name := style{colour: ink, align: .5}
	if b.Detail != "" && roomy {
		name.lift = 5.5
		detail := caption(x+nodeWidth/2, b.y, shorten(b.Detail, 26))
		s.add("", labels, style{colour: muted, align: .5, lift: -5.5}, detail)
	}
	s.add("", labels, name, caption(x+nodeWidth/2, b.y, title))
}

func stepList(moves []Move, labelled bool) string {
	if len(moves) == 1 && labelled {
		return phrase(": ", strconv.Itoa(moves[0].Step), shorten(moves[0].Label, 14))
	}
	var steps []string
	for _, m := range moves {
		steps = append(steps, strconv.Itoa(m.Step))
	}
	steps = slices.Compact(steps)
	if len(steps) > 5 {
		return strings.Join(steps[:3], ", ") + " … " + steps[len(steps)-1]
	}
	return strings.Join(steps, ", ")
}
