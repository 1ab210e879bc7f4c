package dualbeam

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/random"
)

const (
	// The target is this share of the gap below the best makespan.
	targetShare = 0.04
	// A moved task stays for up to this many steps.
	tenure = 6
	// A penalty rate is multiplied by rise at each step that finds its machine
	// overloaded, by decay at any other, and by relief at a new best.
	rise, decay, relief = 1.02, 0.999, 0.9
	leastRate, mostRate = 0.1, 10
)

// tabu searches for a schedule below a target, by minimising
//
//	Σi c[i,j] + Σj rate[j]·p[j]·max(L[j] - target, 0).
//
// Each step makes the best chain of moves off a random overloaded machine, and the
// tasks that moved may not move again for a few steps. A machine's rate rises for
// as long as it is overloaded, which drives the search out of local optima.
type tabu struct {
	*pricing
	best      schedule
	machineOf []int32
	// moves holds those that leave each machine, by rising extra cost.
	moves [][]move
	// excess is each machine's priced load above the target.
	excess, rate []float64
	target       float64
	// frozenUntil is the last step at which each task may not move.
	frozenUntil []int
	step, work  int
}

// move takes a task from a machine, where it costs out, to one where it costs in.
type move struct {
	task, to int32
	out, in  float64
}

func (m move) extra() float64 { return m.in - m.out }

// chain is a move, or two of which the second makes room for the first.
type chain struct {
	moves  [2]move
	length int
	change float64
}

// repair searches from start, and returns the best schedule that it meets, or
// best if none is better.
func (pr *pricing) repair(start []int32, best schedule, work int, stream *random.Stream) schedule {
	t := tabu{
		pricing: pr, best: best, machineOf: slices.Clone(start), moves: make([][]move, pr.machines()),
		rate: slices.Repeat([]float64{1}, pr.machines()), frozenUntil: make([]int, pr.tasks),
	}
	for task := range t.tasks {
		t.listMoves(int32(task))
	}
	t.setTarget()
	var overloaded []int32
	for t.work < work {
		t.stopIfInterrupted()
		t.step++
		var improved bool
		overloaded, improved = t.updateRates(overloaded[:0])
		if improved {
			t.setTarget()
			if t.isNearOptimal(t.best) {
				break
			}
			continue
		}
		c := t.bestChain(overloaded[stream.Int(len(overloaded))])
		for _, move := range c.moves[:c.length] {
			t.apply(move)
			t.frozenUntil[move.task] = t.step + 1 + stream.Int(tenure)
		}
	}
	return t.best
}

// setTarget keeps the current schedule if it is the best, and sets a target below the best.
func (t *tabu) setTarget() {
	t.work += 10 * t.tasks
	t.excess = t.loads(t.machineOf)
	if makespan := slices.Max(t.excess); makespan < t.best.makespan {
		t.best = schedule{slices.Clone(t.machineOf), makespan}
	}
	t.target = t.best.makespan - float64(targetShare*(t.best.makespan-t.bound))
	for machine, load := range t.excess {
		t.excess[machine] = (load - t.target) * t.price[machine]
		t.rate[machine] = max(leastRate, t.rate[machine]*relief)
	}
}

// updateRates adjusts the penalty rates, lists the overloaded machines, and reports
// whether all are below the best makespan.
func (t *tabu) updateRates(overloaded []int32) (_ []int32, improved bool) {
	t.work += 4*len(t.excess) + 100
	improved = true
	margin := 0.99 * (t.best.makespan - t.target)
	for machine, excess := range t.excess {
		if excess > 0 {
			overloaded = append(overloaded, int32(machine))
			t.rate[machine] = min(mostRate, t.rate[machine]*rise)
			improved = improved && excess < margin*t.price[machine]
		} else if t.rate[machine] > leastRate {
			t.rate[machine] *= decay
		}
	}
	return overloaded, improved
}

// positive is max(x, 0) without a branch.
func positive(x float64) float64 { return float64((x + math.Abs(x)) * 0.5) }

func (t *tabu) penalty(machine int32, added float64) float64 {
	return float64(t.rate[machine] * positive(t.excess[machine]+added))
}

// bestChain returns the best chain that starts on a machine, even if it makes
// things worse.
func (t *tabu) bestChain(from int32) chain {
	best := chain{change: never}
	for _, first := range t.moves[from] {
		t.work += 6
		if t.frozenUntil[first.task] >= t.step {
			continue
		}
		// relieved is the change if the receiving machine ends with no penalty.
		relieved := first.extra() + t.penalty(from, -first.out) - t.penalty(from, 0) - t.penalty(first.to, 0)
		penalty := t.penalty(first.to, first.in)
		if relieved+penalty < best.change {
			best = chain{[2]move{first}, 1, relieved + penalty}
		}
		if penalty > 0 {
			t.extend(from, first, relieved, &best)
		}
	}
	return best
}

// extend tries each move off the machine that first overloads.
func (t *tabu) extend(from int32, first move, relieved float64, best *chain) {
	rate, excess := t.rate[first.to], t.excess[first.to]+first.in
	for _, second := range t.moves[first.to] {
		t.work += 4
		change := relieved + second.extra()
		if change >= best.change {
			return
		}
		change += float64(rate * positive(excess-second.out))
		if change >= best.change {
			continue
		}
		t.work += 6
		left := 0.0
		if second.to == from {
			left = first.out
		}
		change += t.penalty(second.to, second.in-left) - t.penalty(second.to, -left)
		if change < best.change && t.frozenUntil[second.task] < t.step {
			*best = chain{[2]move{first, second}, 2, change}
		}
	}
}

func (t *tabu) apply(m move) {
	from := t.machineOf[m.task]
	t.work += 3 * len(t.moves[from])
	t.moves[from] = slices.DeleteFunc(t.moves[from], func(other move) bool { return other.task == m.task })
	t.excess[from] -= m.out
	t.excess[m.to] += m.in
	t.machineOf[m.task] = m.to
	t.listMoves(m.task)
}

// listMoves adds a task's moves to those of its machine.
func (t *tabu) listMoves(task int32) {
	from := t.machineOf[task]
	moves, out := t.moves[from], float64(t.etc.Row(int(task))[from]*t.price[from])
	for _, o := range t.optionsOf(int(task)) {
		if o.machine == from {
			continue
		}
		m, at := move{task, o.machine, out, o.cost}, len(moves)
		moves = append(moves, m)
		for ; at > 0 && moves[at-1].extra() > m.extra(); at-- {
			moves[at] = moves[at-1]
		}
		moves[at] = m
		t.work += 2 * (len(moves) - at)
	}
	t.moves[from] = moves
}
