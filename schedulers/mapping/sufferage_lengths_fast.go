package mapping

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/segtree"
)

// lengthIndex finds the claims that can win among tasks that differ only in length.
// Completion on each machine is then linear in the length, and so is sufferage over
// a range of lengths that have the same best two machines. The greatest is
// therefore at an end of such a range, and a round need not look between the ends.
//
// On two machines of one speed, sufferage is the same over the whole range, and the
// first task gets the tie. The plain rule may pick another there, because its sums
// round differently for each length.
type lengthIndex struct {
	plan *Plan
	// byClass has a tree for each class, with a position for each length, shortest
	// first. Its key is the first unplaced task of that length.
	byClass []segtree.Tree
	// For each task, position is that of its length, and next the following task of that length, or 0.
	position, next []int32
	// removed is how many of the plan's placements the trees reflect.
	removed int
}

// fewestIndexed is the mean number of tasks in a class from which the index is used.
const fewestIndexed = 1000

// newLengthIndex returns nil unless the tasks of each class differ only in length.
func newLengthIndex(p *Problem, plan *Plan) *lengthIndex {
	x := &lengthIndex{plan: plan, position: make([]int32, p.Tasks()), next: make([]int32, p.Tasks())}
	for _, tasks := range p.tasksByClass() {
		if !p.differOnlyInLength(tasks) {
			return nil
		}
		var firsts []int
		entries := p.byLength(tasks, rising)
		for i, e := range entries {
			if i > 0 && p.length(entries[i-1].task()) == p.length(e.task()) {
				x.next[entries[i-1].task()] = int32(e.task())
			} else {
				firsts = append(firsts, e.task())
			}
			x.position[e.task()] = int32(len(firsts) - 1)
		}
		x.byClass = append(x.byClass, segtree.Of(len(firsts), func(at int) float64 { return float64(firsts[at]) }))
	}
	return x
}

func (p *Problem) differOnlyInLength(tasks []int) bool {
	bytes := p.grid.InBytes(p.jobs[tasks[0]])
	return !p.IsMatrix() && !slices.ContainsFunc(tasks, func(task int) bool {
		dataDiffers := len(p.lastArrival) > 0 && (p.grid.InBytes(p.jobs[task]) != bytes || p.needsParentData(task))
		return dataDiffers || p.bindingLimit(task) > 0
	})
}

func (x *lengthIndex) claims(visit func(choice)) {
	for _, placement := range x.plan.Placements[x.removed:] {
		x.remove(placement.Task)
	}
	x.removed = len(x.plan.Placements)
	for _, t := range x.byClass {
		if t[segtree.Root] != never {
			x.search(t, segtree.Root, x.shortest(t, segtree.Root), x.longest(t, segtree.Root), visit)
		}
	}
}

func (x *lengthIndex) remove(task int32) {
	first := never
	if x.next[task] > 0 {
		first = float64(x.next[task])
	}
	x.byClass[x.plan.problem.classOf[task]].Set(int(x.position[task]), first)
}

// search visits claims for the lengths under a node, given those of its shortest and longest tasks.
func (x *lengthIndex) search(t segtree.Tree, node int, short, long claim, visit func(choice)) {
	speed := x.plan.problem.speed
	switch left, right := 2*node, 2*node+1; {
	case short.machine == long.machine && short.second == long.second:
		if speed[short.machine] == speed[short.second] || short.value == never { // all tie
			visit(x.first(t, node).choice)
		} else {
			visit(short.choice)
			visit(long.choice)
		}
	case t[left] == never:
		x.search(t, right, short, long, visit)
	case t[right] == never:
		x.search(t, left, short, long, visit)
	default:
		x.search(t, left, short, x.longest(t, left), visit)
		x.search(t, right, x.shortest(t, right), long, visit)
	}
}

// first, shortest and longest return the claim of that task among those under a node.
func (x *lengthIndex) first(t segtree.Tree, node int) (c claim) {
	c.task = int32(t[node])
	x.plan.rescan(&c, new(shortlist), never)
	return c
}

func (x *lengthIndex) shortest(t segtree.Tree, node int) claim {
	return x.first(t, t.FirstLeaf(node, math.MaxFloat64))
}

func (x *lengthIndex) longest(t segtree.Tree, node int) claim {
	return x.first(t, t.LastLeaf(node, math.MaxFloat64))
}
