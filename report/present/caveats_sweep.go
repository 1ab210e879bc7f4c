package present

import (
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// sweepCaveats are those of all of a sweep's runs, for the top of its page and the terminal.
type sweepCaveats struct {
	analysis.Caveats
	// studies names those that have unfinished jobs, unless all do. The counts of jobs are then theirs alone.
	studies []string
	// inSideStudies says that the sweep has verdicts, and that none draws on those studies.
	inSideStudies bool
}

func caveatsOf(r *source.Results) sweepCaveats {
	c := sweepCaveats{Caveats: analysis.CaveatsIn(r, nil)}
	if c.Unfinished() == 0 || len(r.Sweep.Studies) == 1 {
		return c
	}
	for _, study := range r.Sweep.Studies {
		if own := analysis.CaveatsIn(r, []string{study.Name}); own.Unfinished() > 0 {
			c.studies = append(c.studies, study.Name)
		}
	}
	if len(c.studies) == len(r.Sweep.Studies) {
		return sweepCaveats{Caveats: c.Caveats}
	}
	c.JobCounts = analysis.CaveatsIn(r, c.studies).JobCounts
	judged := slices.DeleteFunc(slices.Clone(r.Items), func(it spec.Item) bool { return !it.HasVerdicts() })
	c.inSideStudies = len(judged) > 0 && !slices.ContainsFunc(judged, c.bearOn)
	return c
}

// bearOn reports whether an item may draw on a study with unfinished jobs.
func (c sweepCaveats) bearOn(it spec.Item) bool {
	named := it.Where.Values(spec.StudyAxis)
	hasUnfinished := func(study string) bool { return slices.Contains(c.studies, study) }
	return named == nil || slices.ContainsFunc(named, hasUnfinished)
}

func (c sweepCaveats) remarks() []remark {
	remarks := remarksOn(c.Caveats)
	for i, remark := range remarks {
		if remark.Sign == page.UnfinishedJobs && c.studies != nil {
			place := "In the " + english.PluralWord(len(c.studies), "study", "") + " " + list(c.studies)
			place += pick(c.inSideStudies, ", on which no count of verdicts rests", "")
			remarks[i].Text, remarks[i].Aside = place+": "+lowered(remark.Text), c.inSideStudies
		}
	}
	return remarks
}

// Caveats says in sentences which jobs of a sweep's runs did not finish, and
// which schedulers changed their terms or saw the future.
func Caveats(r *source.Results) (texts []string) {
	for _, remark := range caveatsOf(r).remarks() {
		texts = append(texts, remark.Text)
	}
	return texts
}
