package dualbeam

import "slices"

// The beam scores a partial schedule by its tasks' extra cost, plus a forecast of
// what the undecided tasks must pay to level the machines. With sums over those tasks,
//
//	forecast = x'Ax
//	x[j]     = p[j]·L[j] + T + Σi s[i,j]·c[i,j]         the expected priced load
//	A        = inverse(idleVariance·T·I + Σi V[i]/T) / 2  V as in expectedLoads
//
// except that A ignores x along p, an even rise of all machines. So an imbalance is
// cheap where many tasks can shift load.
//
// To work that out for every state would take machines² steps. Instead a task's
// choice is a chain of splits, each between one option and all that follow it. A
// split moves x along one direction d, and adds v·dd' to the inverse of A. With A
// as it is once the split is decided, g = Ad and q = v/(1 + v·d'g), it was A - q·gg'
// before (Sherman-Morrison). A move from y to y + a·d thus changes the forecast by
//
//	q·(g'y)² + 2a·g'y + a²·d'g,  where g'y = g'x + g'(the moves of earlier splits).
//
// Only g'x depends on the state, so a state costs one dot product for each split.

// idleVariance is that of a machine's priced idle time, in squared temperatures.
const idleVariance = 0.7

// level is the decision of one task.
type level struct {
	task    int
	options []option
	// base is the part of each option's change in score that is the same for all states.
	base   [mostOptions]float64
	splits []split
}

// split is the choice between one option and all that follow it. With u = g'x, which
// is gradient·loads + offset, it adds quadratic·u² + linear·u to an option's score.
type split struct {
	gradient          []float64
	offset, quadratic float64
	linear            [mostOptions]float64
}

// forecaster builds levels from the last to the first, adding one task at a time
// to those undecided.
type forecaster struct {
	*pricing
	// form is A. It is symmetric, and only its lower triangle is kept.
	form matrix
	// expected is each machine's priced idle time and load from undecided tasks.
	expected []float64
}

// levels returns the decisions of the tasks, in their order.
func (pr *pricing) levels(tasks []int) []level {
	f := forecaster{pr, newMatrix(pr.machines()), slices.Repeat([]float64{pr.temperature}, pr.machines())}
	// With no task left, only idle time absorbs an imbalance. An even rise of all
	// machines is free, as the tasks have paid for it.
	diagonal := 0.5 / (idleVariance * pr.temperature)
	for machine, row := range f.form {
		row[machine] = diagonal
		addScaled(row, -diagonal*pr.price[machine]/dot(pr.price, pr.price), pr.price)
	}
	levels := make([]level, len(tasks))
	for depth, task := range slices.Backward(tasks) {
		l := &levels[depth]
		l.task, l.options = task, pr.optionsOf(task)
		l.splits = make([]split, len(l.options)-1)
		for i, o := range l.options {
			l.base[i] = o.cost - l.options[0].cost
			f.expected[o.machine] += float64(o.share * o.cost)
		}
		for at := range slices.Backward(l.splits) {
			f.addSplit(l, at)
		}
	}
	return levels
}

// splitWork returns the work of preparing one split.
func (pr *pricing) splitWork() int { return pr.machines() * (pr.machines() + 20) / 2 }

func (f *forecaster) addSplit(l *level, at int) {
	taken, later := l.options[at], l.options[at+1:]
	laterShare := 0.0
	for _, o := range later {
		laterShare += o.share
	}
	gradient := make([]float64, f.machines()) // g, for d from the later options' mean to this one
	f.form.addRow(gradient, taken.cost, int(taken.machine))
	for _, o := range later {
		f.form.addRow(gradient, -o.share*o.cost/laterShare, int(o.machine))
	}
	// project returns g' times the priced load that an option adds.
	project := func(o option) float64 { return float64(o.cost * gradient[o.machine]) }
	projectByShare := func(options []option) (total float64) {
		for _, o := range options {
			total += float64(o.share * project(o))
		}
		return total
	}
	bothShares := taken.share + laterShare
	curvature := project(taken) - projectByShare(later)/laterShare            // d'g
	variance := taken.share * laterShare / (0.5 * bothShares * f.temperature) // v
	quadratic := variance / (1 + float64(variance*curvature))                 // q
	s := split{gradient: gradient, offset: dot(gradient, f.expected), quadratic: quadratic}
	for i, o := range l.options {
		// For this option, step is a, and earlier is g' times the moves of earlier splits.
		step := -taken.share / bothShares
		earlier := projectByShare(l.options[at:]) / bothShares
		if i == at {
			step++
		} else if i < at {
			step, earlier = 0, project(o)
		}
		earlier -= projectByShare(l.options)
		s.linear[i] = 2 * (float64(quadratic*earlier) + step)
		l.base[i] += float64(quadratic*earlier*earlier) + float64(2*step*earlier) + float64(step*step*curvature)
	}
	for machine, row := range f.form {
		addScaled(row[:machine+1], -quadratic*gradient[machine], gradient)
	}
	for machine, price := range f.price { // a state's loads are in seconds, not priced
		gradient[machine] *= price
	}
	l.splits[at] = s
}
