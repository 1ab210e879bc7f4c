package dualbeam

import (
	"cmp"
	"slices"
)

const (
	// A state's choices are packed into words.
	choiceBits     = 4
	choicesPerWord = 64 / choiceBits
	mostBins       = 1024
	leastWidth     = 8
	// A child is dropped if its score is this many temperatures above the best.
	scoreWindow = 18
	// A task that takes a machine past the target pays a fixed penalty, in temperatures, and
	// for each second a multiple of that machine's price and a share of all prices.
	// A ban would leave the beam nothing to hand to the tabu search.
	overloadFixed, overloadRate, overloadShare = 10, 2, 0.05
)

// beam is a beam search. Its states are partial schedules, and each level decides one
// task: every state gets a child for each of the task's options, and the width
// children with the least scores are the next states. forecast.go has the score.
type beam struct {
	*pricing
	width, states int
	// target is the makespan to get below.
	target     float64
	totalPrice float64

	// A state is a row of loads, a score and a row of choices.
	loads   []float64
	scores  []float64
	choices []uint64
	words   int

	children  []child
	histogram []int32
	hasChild  []bool
}

// child is a state with one more task decided.
type child struct {
	score          float64
	parent, option int32
}

// construct builds a schedule with about this much work. It may end above the
// target, but then it is cheap and nearly level, and so a good one to repair.
func (pr *pricing) construct(target float64, work int) []int32 {
	machineOf, loads := make([]int32, pr.tasks), slices.Clone(pr.ready)
	tasks := pr.largestFirst()
	// The search takes as many of the last tasks as it can afford. The first are rounded.
	rounded := len(tasks)
	setUp, perState := 0, 1 // work
	for ; rounded > 0; rounded-- {
		splits := len(pr.optionsOf(tasks[rounded-1])) - 1
		setUp += splits * pr.splitWork()
		if setUp > 4*work { // it may overspend, as a rounded task is placed worse
			break
		}
		perState += splits*(pr.machines()+12) + 40
	}
	pr.round(tasks[:rounded], machineOf, loads)
	if rounded == len(tasks) {
		return machineOf
	}
	levels := pr.levels(tasks[rounded:])
	b := pr.newBeam(len(levels), max(leastWidth, (work-setUp)/perState), target)
	copy(b.loads, loads)
	for depth := range levels {
		pr.stopIfInterrupted()
		b.prune(b.expand(&levels[depth]))
		b.advance(&levels[depth], depth)
	}
	choices := b.choices[b.winner()*b.words:]
	for depth, l := range levels {
		choice := choices[depth/choicesPerWord] >> (depth % choicesPerWord * choiceBits) % (1 << choiceBits)
		machineOf[l.task] = l.options[choice].machine
	}
	return machineOf
}

// largestFirst orders the tasks so that small and undecided ones, which can level
// the machines finely, come last. Those with no choice come first.
func (pr *pricing) largestFirst() []int {
	size := make([]float64, pr.tasks)
	for task := range size {
		size[task] = -never
		if options := pr.optionsOf(task); len(options) > 1 {
			size[task] = -options[0].cost * (1 + options[0].share)
		}
	}
	return rising(size)
}

// round places tasks without search, each on the option whose machine is furthest
// below its expected load so far.
func (pr *pricing) round(tasks []int, machineOf []int32, loads []float64) {
	deficit := make([]float64, pr.machines())
	byDeficit := func(a, b option) int { return cmp.Compare(deficit[a.machine], deficit[b.machine]) }
	for _, task := range tasks {
		options := pr.optionsOf(task)
		for _, o := range options {
			deficit[o.machine] += float64(o.share * o.cost)
		}
		chosen := slices.MaxFunc(options, byDeficit)
		deficit[chosen.machine] -= chosen.cost
		loads[chosen.machine] += chosen.seconds
		machineOf[task] = chosen.machine
	}
}

func (pr *pricing) newBeam(levels, width int, target float64) *beam {
	const mostWords = 4 << 20 // of all states: 32 MB
	words := levels/choicesPerWord + 1
	width = min(width, mostWords/(pr.machines()+words)+1)
	return &beam{
		pricing: pr, width: width, states: 1, target: target, totalPrice: sum(pr.price), words: words,
		loads: make([]float64, width*pr.machines()), scores: make([]float64, width),
		choices:   make([]uint64, width*words),
		histogram: make([]int32, min(mostBins, 4*width)+1), hasChild: make([]bool, width),
	}
}

func (b *beam) loadsOf(state int) []float64 {
	return b.loads[state*len(b.ready) : (state+1)*len(b.ready)]
}

// expand scores the children of every state and returns the best score.
func (b *beam) expand(l *level) (best float64) {
	children, window := b.children[:0], float64(scoreWindow*b.temperature)
	best = never
	for state, score := range b.scores[:b.states] {
		loads, change := b.loadsOf(state), l.base
		for at := range l.splits {
			s := &l.splits[at]
			u := dot(s.gradient, loads) + s.offset
			score += float64(s.quadratic * u * u)
			for i := range l.options {
				change[i] += float64(s.linear[i] * u)
			}
		}
		for i := range l.options {
			c := child{score + change[i], int32(state), int32(i)}
			if c.score > best+window {
				continue
			}
			if o := &l.options[i]; loads[o.machine]+o.seconds >= b.target {
				c.score += b.overloadPenalty(o, loads[o.machine])
			}
			children = append(children, c)
			if c.score < best {
				best = c.score
			}
		}
	}
	b.children = children
	return best
}

func (b *beam) overloadPenalty(o *option, load float64) float64 {
	rate := float64(overloadRate*b.price[o.machine]) + float64(overloadShare*b.totalPrice)
	return float64(overloadFixed*b.temperature) + float64(rate*min(load+o.seconds-b.target, o.seconds))
}

// prune keeps the best children, in their order. A histogram finds the cut.
func (b *beam) prune(best float64) {
	if len(b.children) <= b.width {
		return
	}
	last := float64(len(b.histogram) - 1)
	scale := last / (scoreWindow * b.temperature)
	binOf := func(c child) int {
		if bin := (c.score - best) * scale; bin < last {
			return int(bin)
		}
		return int(last)
	}
	clear(b.histogram)
	for _, c := range b.children {
		b.histogram[binOf(c)]++
	}
	cut, room := 0, int32(b.width)
	for ; b.histogram[cut] < room; cut++ {
		room -= b.histogram[cut]
	}
	kept := b.children[:0]
	for _, c := range b.children {
		if bin := binOf(c); bin < cut {
			kept = append(kept, c)
		} else if bin == cut && room > 0 {
			kept = append(kept, c)
			room--
		}
	}
	b.children = kept
}

// advance turns the children into states. A state's last child takes over its
// place, so that most are never copied.
func (b *beam) advance(l *level, depth int) {
	clear(b.hasChild)
	for _, c := range b.children {
		b.hasChild[c.parent] = true
	}
	b.states = len(b.children)
	word, free := depth/choicesPerWord, 0
	for i, c := range b.children {
		state := int(c.parent)
		if state >= b.states || i+1 < b.states && b.children[i+1].parent == c.parent {
			for b.hasChild[free] {
				free++
			}
			copy(b.loadsOf(free), b.loadsOf(state))
			copy(b.choices[free*b.words:][:word+1], b.choices[state*b.words:])
			state = free
			free++
		}
		o := &l.options[c.option]
		b.loadsOf(state)[o.machine] += o.seconds
		b.scores[state] = c.score
		if c.option > 0 {
			b.choices[state*b.words+word] |= uint64(c.option) << (depth % choicesPerWord * choiceBits)
		}
	}
}

// winner returns the state with the least makespan, or if none is below the
// target, the one with the best score.
func (b *beam) winner() int {
	scores := b.scores[:b.states]
	winner, least := slices.Index(scores, slices.Min(scores)), b.target
	for state := range scores {
		if makespan := slices.Max(b.loadsOf(state)); makespan < least {
			winner, least = state, makespan
		}
	}
	return winner
}
