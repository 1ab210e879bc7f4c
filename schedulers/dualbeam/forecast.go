package dualbeam

import "slices"

// The beam scores a partial schedule by what its tasks have paid above their
// least cost, plus a forecast of what the undecided tasks must pay to level the
// machines. The forecast is the quadratic form x'Mx/2. x is each machine's priced
// load, undecided tasks counted by their shares. M is the inverse of those tasks'
// covariance over the temperature, so an imbalance is cheap where many tasks can
// shift load. Deciding a task changes the form only through a few linear
// functions of the loads, and those are all that a level stores.

// idleVariance is that of a machine's priced idle time, in squared temperatures.
const idleVariance = 0.7

// level is the decision of one task.
type level struct {
	task    int
	options []option
	// base is the part of each option's change in score that is the same for all states.
	base  [mostOptions]float64
	forks []fork
}

// fork is the choice between one option and all that follow it. With the tilt
// gradient·loads + offset, it adds curve·tilt² + slope·tilt to an option's score.
type fork struct {
	gradient      []float64
	offset, curve float64
	slope         [mostOptions]float64
}

// forecaster builds levels from the last to the first, adding one task at a time
// to those undecided.
type forecaster struct {
	*market
	// form is symmetric, and only its lower triangle is kept.
	form square
	// expected is each machine's priced idle time and load from undecided tasks.
	expected []float64
}

// levels returns the decisions of the tasks, in their order.
func (m *market) levels(tasks []int) []level {
	f := forecaster{m, newSquare(m.machines()), slices.Repeat([]float64{m.temperature}, m.machines())}
	// With no task left, only idle time absorbs an imbalance. An even rise of all
	// machines is free, as the tasks have paid for it.
	stiffness := 0.5 / (idleVariance * m.temperature)
	for machine, row := range f.form {
		row[machine] = stiffness
		addScaled(row, -stiffness*m.price[machine]/dot(m.price, m.price), m.price)
	}
	levels := make([]level, len(tasks))
	for depth, task := range slices.Backward(tasks) {
		l := &levels[depth]
		l.task, l.options = task, m.optionsOf(task)
		l.forks = make([]fork, len(l.options)-1)
		for i, o := range l.options {
			l.base[i] = o.cost - l.options[0].cost
			f.expected[o.machine] += float64(o.share * o.cost)
		}
		for at := range slices.Backward(l.forks) {
			f.addFork(l, at)
		}
	}
	return levels
}

// forkWork returns the work of preparing one fork.
func (m *market) forkWork() int { return m.machines() * (m.machines() + 20) / 2 }

func (f *forecaster) addFork(l *level, at int) {
	taken, later := l.options[at], l.options[at+1:]
	laterShare := 0.0
	for _, o := range later {
		laterShare += o.share
	}
	// gradient is the form times the shift in load from the later options to this one.
	gradient := make([]float64, f.machines())
	f.form.addRow(gradient, taken.cost, int(taken.machine))
	for _, o := range later {
		f.form.addRow(gradient, -o.share*o.cost/laterShare, int(o.machine))
	}
	tiltOf := func(o option) float64 { return float64(o.cost * gradient[o.machine]) }
	meanTilt := func(options []option) (tilt float64) {
		for _, o := range options {
			tilt += float64(o.share * tiltOf(o))
		}
		return tilt
	}
	reached := taken.share + laterShare
	stiffness := tiltOf(taken) - meanTilt(later)/laterShare
	variance := taken.share * laterShare / (0.5 * reached * f.temperature)
	fork := fork{gradient: gradient, offset: dot(gradient, f.expected), curve: variance / (1 + float64(variance*stiffness))}
	for i, o := range l.options {
		// shift is how far the option moves along this fork, and prior how far the
		// earlier forks have tilted it.
		shift, prior := -taken.share/reached, meanTilt(l.options[at:])/reached
		if i == at {
			shift++
		} else if i < at {
			shift, prior = 0, tiltOf(o)
		}
		prior -= meanTilt(l.options)
		fork.slope[i] = 2 * (float64(fork.curve*prior) + shift)
		l.base[i] += float64(fork.curve*prior*prior) + float64(2*shift*prior) + float64(shift*shift*stiffness)
	}
	for machine, row := range f.form { // Sherman-Morrison
		addScaled(row[:machine+1], -fork.curve*gradient[machine], gradient)
	}
	for machine, price := range f.price { // states hold seconds
		gradient[machine] *= price
	}
	l.forks[at] = fork
}
