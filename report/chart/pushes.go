package chart

import (
	"fmt"
	"slices"
	"strings"
)

// A tree with more pushes or nodes than this is drawn once, and not stage by stage.
const (
	maxStagedPushes = 4
	maxStagedNodes  = 10
)

// arePushes reports whether the moves merge leaves into their masters, so that
// a move's label describes the master afterwards and not the link.
func arePushes(panel Panel) bool {
	parents, children := map[string]string{}, map[string]int{}
	for _, n := range panel.Nodes {
		parents[n.Name] = n.Parent
		children[n.Parent]++
	}
	for _, m := range panel.Moves {
		if m.To == "" || parents[m.From] != m.To || children[m.From] > 0 {
			return false
		}
		delete(parents, m.From)
		children[m.To]--
	}
	return len(panel.Moves) > 0
}

// labelMasters gives the labels of pushes to their masters, and returns the moves without them.
func labelMasters(branches []*branch, pushes []Move) []Move {
	pushes = slices.Clone(pushes)
	for i, m := range pushes {
		at := slices.IndexFunc(branches, func(b *branch) bool { return b.Name == m.To })
		if at >= 0 && m.Label != "" {
			branches[at].pushed = m
		}
		pushes[i].Label = ""
	}
	return pushes
}

// A stage is the tree between two pushes.
type stage struct {
	title string
	nodes []Node
	// made names the node that the last push made, and next is the push to come.
	made string
	next []Move
}

// pushStages returns the tree before its first push and after each, or nil if that would not fit.
func pushStages(panel Panel) []stage {
	if len(panel.Nodes) > maxStagedNodes || !arePushes(panel) {
		return nil
	}
	stages := []stage{{title: "At the start", nodes: panel.Nodes}}
	for moves := panel.Moves; len(moves) > 0; {
		before := &stages[len(stages)-1]
		after := stage{nodes: slices.Clone(before.nodes), made: moves[0].To}
		step, label, merged := moves[0].Step, moves[0].Label, []string{}
		for ; len(moves) > 0 && moves[0].Step == step; moves = moves[1:] {
			before.next = append(before.next, Move{Step: step, From: moves[0].From, To: moves[0].To})
			merged = append(merged, moves[0].From)
		}
		after.nodes = slices.DeleteFunc(after.nodes, func(n Node) bool { return slices.Contains(merged, n.Name) })
		if at := slices.IndexFunc(after.nodes, func(n Node) bool { return n.Name == after.made }); at >= 0 {
			after.nodes[at].Detail = label
		}
		after.title = fmt.Sprintf("After step %d: %s into %s", step, strings.Join(merged, ", "), after.made)
		stages = append(stages, after)
	}
	if len(stages) > 1+maxStagedPushes {
		return nil
	}
	return stages
}

// draw draws the stage from a line down, and returns the next line.
func (st stage) draw(s *scene, line float64) (next float64) {
	const titleLines = .7
	if line > 0 {
		rule := line - .4
		s.add("", rules, style{colour: faint, width: 1}, through(point{0, rule}, point{1 + nodeWidth, rule}))
	}
	s.add("", labels, style{colour: ink}, caption(0, line-.1, shorten(st.title, 60)))
	branches := linkNodes(st.nodes)
	for _, b := range branches {
		b.isNew = b.Name == st.made
	}
	route(branches, st.next)
	return drawBranches(s, branches, line+titleLines, true)
}
