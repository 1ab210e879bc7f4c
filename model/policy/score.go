package policy

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/expression"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// ScoreKey gives the expression of a Score.
const ScoreKey = "platform.queue_score"

func scoreParam() param.Param {
	return param.Param{
		Key: "queue_score", Type: param.String,
		Help: "An expression that orders the queue in place of queue_order: " +
			"the least goes first, and ties by arrival. " +
			"It sees submit, wait, estimate, cores, the jobs' other columns and platform.params.*.",
	}
}

// ScoreNames reports whether a run's score has a variable. One that is no expression may have any.
func ScoreNames(p param.Values, variable string) bool {
	if !p.Has(ScoreKey) {
		return false
	}
	names, err := expression.Names(p.String(ScoreKey))
	return err != nil || slices.Contains(names, strings.ToLower(variable))
}

// Score is the Ranking that a user's expression gives, for one run.
type Score struct {
	jobs      *model.Workload
	evaluator *expression.Evaluator
	// variables are those of the expression, in its order. wait is the index of that one, or -1.
	variables []scoreVariable
	wait      int
	bounds    *expression.Bounds
	// known has an entry for each attempt's number.
	known []scored
}

// scored is an attempt that a Score has met.
type scored struct {
	model.Attempt
	submit float64
	// score is as of its arrival.
	score float64
}

// NewScore checks a run's expression against its jobs.
func NewScore(p param.Values, jobs *model.Workload) (*Score, error) {
	offered := scoreVariables(p, jobs)
	declared := make([]expression.Variable, len(offered))
	for i, v := range offered {
		declared[i] = v.declaration()
	}
	compiled, err := expression.Compile(p.String(ScoreKey), declared, expression.Number)
	if err != nil {
		return nil, param.ErrorIn(ScoreKey, "%v", explainAbsent(err))
	}
	s := &Score{jobs: jobs, evaluator: compiled.Evaluator()}
	for _, used := range compiled.Variables {
		s.variables = append(s.variables, offered[slices.Index(declared, used)])
	}
	if s.wait = slices.IndexFunc(s.variables, func(v scoreVariable) bool { return v.name == "wait" }); s.Changes() {
		s.bounds, err = expression.NewBounds(p.String(ScoreKey), compiled, s.wait)
	}
	return s, err
}

// Reads reports whether it uses an attribute of the jobs.
func (s *Score) Reads(attribute string) bool {
	return slices.ContainsFunc(s.variables, func(v scoreVariable) bool { return v.attribute == attribute })
}

// Changes reports whether it uses wait.
func (s *Score) Changes() bool { return s.wait >= 0 }

// Rank returns an attempt's score. It fails the run if that is not a number.
func (s *Score) Rank(c model.Cluster, id model.AttemptID) float64 {
	a, isNew := s.meet(c, id)
	if isNew || s.Changes() {
		s.setVariables(c, a)
		if a.score = s.evaluator.Number(); math.IsNaN(a.score) {
			panic(abort.Signal{Err: s.errNotANumber(c, a)})
		}
	}
	return a.score
}

// Floor bounds the score over the waits that an attempt has until a time.
func (s *Score) Floor(c model.Cluster, id model.AttemptID, until float64) float64 {
	a, _ := s.meet(c, id)
	s.setVariables(c, a)
	return s.bounds.Least(s.evaluator, c.Now()-a.submit, until-a.submit)
}

func (s *Score) meet(c model.Cluster, id model.AttemptID) (known *scored, isNew bool) {
	known, a := buffer.Entry(&s.known, int(id)), c.Attempt(id)
	if isNew = known.Sequence != a.Sequence; isNew {
		*known = scored{Attempt: a, submit: c.SubmitTime(id)}
		if a.Job == model.LocalJob {
			known.submit = c.Now()
		}
	}
	return known, isNew
}

func (s *Score) setVariables(c model.Cluster, a *scored) {
	for i := range s.variables {
		if v := &s.variables[i]; v.text != nil {
			s.evaluator.SetText(i, v.text(a))
		} else {
			s.evaluator.SetNumber(i, v.number(c, a))
		}
	}
}

func (s *Score) errNotANumber(c model.Cluster, a *scored) error {
	who := "a local user's job"
	if a.Job != model.LocalJob {
		who = "job " + s.jobs.ID(a.Job)
	}
	facts, advice := "", "keep it from 0 / 0 and the like, as with max(x, 1)"
	for _, v := range s.variables {
		if v.text != nil {
			facts += fmt.Sprintf(", %s is %s", v.name, param.Quote(v.text(a)))
		} else if value := v.number(c, a); math.IsNaN(value) {
			facts += fmt.Sprintf(", %s is missing", v.name)
			advice = fmt.Sprintf("give a value for such jobs, as in (%s ?? 0)", v.name)
		} else {
			facts += fmt.Sprintf(", %s is %v", v.name, value)
		}
	}
	return fmt.Errorf("%s is not a number for %s%s; %s",
		ScoreKey, who, strings.Replace(facts, ",", ", where", 1), advice)
}
