package policy

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
)

// rlCandidates is the queue in the order in which rlScheduler backfills. That simulator sorts one list by score
// to choose a job, and then stably by submit time. So the order is by arrival, except that jobs which came
// at the same time go by score once a choice has been made among them.
type rlCandidates struct {
	widthIndex
	// places has an entry for each attempt's number.
	places []ranked
	// recent has those whose ties are not settled, in order, with the time of arrival as the Key.
	recent []ranked
	// sortedAt is when they were last sorted, and hasGrown says that one has come since.
	sortedAt float64
	hasGrown bool
}

func (q *rlCandidates) add(c model.Cluster, id model.AttemptID) {
	sequence := c.Attempt(id).Sequence
	*buffer.Entry(&q.places, int(id)) = ranked{Key: float64(sequence), Tie: sequence, Value: id}
	q.recent, q.hasGrown = append(q.recent, ranked{Key: c.Now(), Tie: sequence, Value: id}), true
	q.insert(c, id)
}

func (q *rlCandidates) insert(c model.Cluster, id model.AttemptID) {
	a := c.Attempt(id)
	q.index(a.Demand.Cores, nil, q.places[id], a.Estimate)
}

func (q *rlCandidates) remove(c model.Cluster, id model.AttemptID) {
	q.unindex(c.Attempt(id).Demand.Cores, nil, q.places[id])
}

// sortTies is called at each choice. Jobs that came together keep their order by score once they have waited at all.
func (q *rlCandidates) sortTies(c model.Cluster, score func(model.Cluster, model.AttemptID) float64) {
	if !q.hasGrown && q.sortedAt == c.Now() {
		return
	}
	q.hasGrown, q.sortedAt = false, c.Now()
	rest := slices.DeleteFunc(q.recent, func(item ranked) bool { return !isCurrent(c, item) })
	for q.recent = rest[:0]; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Key == rest[0].Key {
			count++
		}
		if count > 1 {
			q.reorder(c, rest[:count], score)
		}
		if rest[0].Key == c.Now() {
			q.recent = append(q.recent, rest...)
		}
		rest = rest[count:]
	}
}

// reorder deals the places of some attempts out again, by score.
func (q *rlCandidates) reorder(c model.Cluster, tied []ranked, score func(model.Cluster, model.AttemptID) float64) {
	byScore := slices.Clone(tied)
	for i, item := range tied {
		byScore[i].Key = score(c, item.Value)
	}
	slices.SortFunc(byScore, compareRanked)
	for i, item := range byScore {
		if place := &q.places[item.Value]; place.Key != float64(tied[i].Tie) {
			q.remove(c, item.Value)
			place.Key = float64(tied[i].Tie)
			q.insert(c, item.Value)
		}
	}
}
