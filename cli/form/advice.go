package form

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// wayOut says what a field takes.
func wayOut(f field) string {
	what := "other text"
	switch {
	case isChoice(f.Param):
		return "Choose one from the list"
	case f.Type == param.Int:
		what = "a whole number" + bounds(f.Param)
	case f.Type == param.Float:
		what = "a number" + bounds(f.Param)
	}
	examples := map[string]string{param.Seconds: "5min", param.Bytes: "10MB", param.BytesPerSecond: "1Mbit/s"}
	if example := examples[f.Unit]; example != "" {
		what += " (it may have a unit, as in " + example + ")"
	}
	switch {
	case f.Default != nil:
		return fmt.Sprintf("Enter %s, or leave it empty for %s", what, param.Format(f.Default))
	case f.Required:
		return "Enter " + what
	}
	return "Enter " + what + ", or leave it empty"
}

// bounds words a number's limits, but for the remote ones that only keep sums finite.
func bounds(p param.Param) string {
	const remote = 1e8
	var words []string
	switch {
	case p.Min != nil && *p.Min > 0 && *p.Min < 1/remote:
		words = append(words, "above 0")
	case p.Min != nil:
		words = append(words, "of at least "+param.Plain(*p.Min))
	case p.Above != nil:
		words = append(words, "above "+param.Plain(*p.Above))
	}
	if p.Max != nil && *p.Max < remote {
		words = append(words, "up to "+humanize.Commaf(*p.Max))
	}
	if words == nil {
		return ""
	}
	return " " + strings.Join(words, " and ")
}

// advise makes sure that the cause of a field's fault has a way out, and one that the form offers.
func advise(f field, cause string) string {
	switch {
	case strings.Contains(cause, "; ") || strings.HasPrefix(cause, sweep.NoEffect):
		return inFormTerms.Replace(cause)
	case isChoice(f.Param):
		return withStop(cause) + " Choose another"
	case f.Required:
		return withStop(cause) + " Change it"
	}
	return withStop(cause) + " Change it, or leave it empty"
}

var inFormTerms = strings.NewReplacer(
	"give no platform", "choose cluster and leave platform.resources empty,", "remove this", "leave this empty",
	" or grid.changes", "", ", or give the jobs' file those columns", "")

var sweepAdvice = regexp.MustCompile(`(;|(\?)) [^;?]*\bplatform\.[a-z_]+.*$`)

var otherFormats = strings.NewReplacer(
	", plain or compressed with gzip", "", ", and compress it with gzip if you like", "", "Parquet or CSV", "CSV")

// withoutSweepAdvice takes from a message about a resource file what only a sweep file can use:
// parameters such as platform.map, and the formats that the form refuses.
func withoutSweepAdvice(message string) string {
	return otherFormats.Replace(sweepAdvice.ReplaceAllString(message, "$2"))
}
