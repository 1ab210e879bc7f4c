package mapping

import "github.com/gridsweep/gridsweep/model"

// MaxStd declares Maximum Standard Deviation (section V.F of the heuristics
// paper). Order the tasks by the falling standard deviation of their run times,
// and place each where it completes first.
func MaxStd() model.SchedulerType {
	const help = "MaxStd: jobs whose run time varies most between resources go first, " +
		"each to the resource where it would complete first."
	return batchHeuristic("max-std", help, solveMaxStd)
}

func solveMaxStd(p *Problem, plan *Plan) {
	for task := range p.TasksByFalling(p.variance) {
		plan.PlaceEarliest(task)
	}
}

// variance is that of a task's run time over its eligible machines. Times are
// measured from the first, so that equal times give exactly 0, and whole numbers
// with equal variances tie.
func (p *Problem) variance(task int) float64 {
	p.StopIfInterrupted()
	var count, origin, sum, squares float64
	ready := p.classes[p.classOf[task]].ready
	for m, seconds := range p.runTimes(task) {
		if ready[m] == never {
			continue
		}
		count++
		if count == 1 {
			origin = seconds
		}
		sum += seconds - origin
		squares += float64((seconds - origin) * (seconds - origin))
	}
	return max(float64(count*squares)-float64(sum*sum), 0) / (count * count)
}
