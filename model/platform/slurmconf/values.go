package slurmconf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// parser reads a value. Its error is a phrase that follows the value's text.
type parser[V any] func(text string) (V, error)

// field returns a setting's set function, which leaves the field alone if the value is refused or not modelled.
func field[T, V any](parse parser[V], of func(*T) *V) func(*T, string) error {
	return func(target *T, text string) error {
		value, err := parse(text)
		if err == nil {
			*of(target) = value
		}
		return err
	}
}

// parseWhole also takes 1.0 and 1E+03, as spreadsheets write them.
func parseWhole(text string) (int64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && (number != math.Floor(number) || math.Abs(number) > 1<<53) {
		err = strconv.ErrRange
	}
	return int64(number), err
}

func whole[V int | int64 | float64](least, most int64) parser[V] {
	return func(text string) (V, error) {
		number, err := parseWhole(text)
		if err != nil || number < least || number > most {
			return 0, fmt.Errorf("is not a whole number from %d to %d", least, most)
		}
		return V(number), nil
	}
}

// orUnlimited also reads the words for no limit, as a given value.
func orUnlimited[V any](parse parser[V], unlimited V) parser[V] {
	return func(text string) (V, error) {
		if isNoLimit(text) {
			return unlimited, nil
		}
		return parse(text)
	}
}

func isNoLimit(text string) bool {
	return slurmtext.IsUnlimited(text) || strings.EqualFold(text, "none")
}

// flag is true for an item of a list, which has no value.
func flag(text string) (bool, error) {
	isTrue := text == "" || isAmong(text, "yes true 1 up on")
	if !isTrue && !isAmong(text, "no false 0 down off") {
		return false, errors.New("is neither YES nor NO")
	}
	return isTrue, nil
}

func word(text string) (string, error) { return text, nil }

// oneOf reads a word, with or without the family of its plugin, as in sched/backfill.
func oneOf[V any](family string, choices map[string]V, shown string) parser[V] {
	return func(text string) (V, error) {
		value, isKnown := choices[strings.TrimPrefix(strings.ToLower(text), family)]
		if !isKnown {
			return value, errors.New("is not " + shown)
		}
		return value, nil
	}
}

// withUnit reads a duration as sweeps write them elsewhere, such as 36h.
func withUnit(text string) (seconds float64, ok bool) {
	const longest = 1 << 40
	if _, unit := param.SplitUnit(text); unit == "" {
		return 0, false
	}
	number, err := param.ParseQuantity(text, param.Seconds)
	seconds = number.InexactFloat64()
	return seconds, err == nil && seconds >= 0 && seconds <= longest
}

func duration(text string) (float64, error) {
	if seconds, ok := slurmtext.Duration(text); ok {
		return seconds, nil
	}
	if seconds, ok := withUnit(text); ok {
		return seconds, nil
	}
	return 0, errors.New("is not a duration such as 90 (minutes), 1:30:00 or 2-00:00:00")
}

// minutes is a duration that Slurm rounds up to whole minutes.
func minutes(text string) (float64, error) {
	seconds, err := duration(text)
	return math.Ceil(seconds/60) * 60, err
}

func somePeriod(text string) (float64, error) {
	seconds, err := minutes(text)
	if err == nil && (seconds == 0 || math.IsInf(seconds, 0)) {
		err = errors.New("must be at least a minute, and not unlimited")
	}
	return seconds, err
}

// tunable reads an item of SchedulerParameters, which is a number of units of so many seconds.
func tunable(unit float64, least, most int64) parser[float64] {
	return func(text string) (float64, error) {
		if seconds, ok := withUnit(text); ok {
			text = param.Format(seconds / unit)
		}
		number, err := bounded[float64](least, most)(text)
		return number * unit, err
	}
}

func bounded[V int | float64](least, most int64) parser[V] {
	return func(text string) (V, error) {
		number, err := parseWhole(text)
		if err != nil {
			return 0, errors.New("is not a whole number")
		}
		if number < least || number > most {
			return 0, notModelled(fmt.Sprintf("Slurm takes only %d to %d, or else its default", least, most))
		}
		return V(number), nil
	}
}

// memory gives bytes.
func memory(text string) (int64, error) {
	bytes, ok := slurmtext.Memory(text)
	if !ok {
		return 0, errors.New("is not a size in megabytes, nor one such as 64G")
	}
	return bytes, nil
}

func preemptMode(text string) (site.PreemptMode, error) {
	modes := map[string]site.PreemptMode{
		"cluster": site.Inherited, "off": site.Off, "cancel": site.Cancel, "requeue": site.Requeue,
	}
	var mode site.PreemptMode
	var partial error
	for name := range slurmtext.Pairs(strings.ToLower(text)) {
		switch known, isKnown := modes[name]; {
		case isKnown:
			mode = known
		case name == "suspend" || name == "on":
			return site.Off, notModelled("no job is suspended, so these are not preempted")
		case name == "gang":
			partial = notModelled("jobs do not take turns on the same cores")
		case name == "within" || name == "priority":
			partial = notModelled("only the partition's tier, or the QOS's list, decides who may preempt")
		default:
			return 0, errors.New("is not OFF, CANCEL, REQUEUE, SUSPEND or GANG")
		}
	}
	return mode, partial
}

// modeField keeps the part of a mode that is modelled.
func modeField[T any](of func(*T) *site.PreemptMode) func(*T, string) error {
	return func(target *T, text string) (err error) {
		*of(target), err = preemptMode(text)
		return err
	}
}

// setTRES reads a list such as cpu=4,mem=8G. An amount's bare unit is 1, or for memory a megabyte.
func setTRES(t *site.TRES, list string, amount func(text string, unit float64) (float64, bool)) (partial error) {
	fields := map[string]*float64{
		"cpu": &t.Cores, "mem": &t.Memory, "node": &t.Nodes, "gres/gpu": &t.GPUs, "billing": &t.Billing,
	}
	for name, text := range slurmtext.Pairs(list) {
		unit := 1.0
		if strings.EqualFold(name, "mem") {
			unit = slurmtext.Megabyte
		}
		value, ok := amount(text, unit)
		switch field := fields[strings.ToLower(name)]; {
		case !ok:
			return fmt.Errorf("is not a list such as cpu=4,mem=8G,gres/gpu=1: see %s", input.Quote(name))
		case field != nil:
			*field = value
		case strings.Contains(name, "/") || isAmong(name, "energy vmem pages"):
			partial = notModelled("only cpu, mem, node, billing and gres/gpu of any type count")
		default:
			return fmt.Errorf("has %s, which is not cpu, mem, node, billing or gres/gpu", input.Quote(name))
		}
	}
	return partial
}

// tresLimit changes only the limits that it names, as sacctmgr does.
func tresLimit[T any](of func(*T) *site.TRES) func(*T, string) error {
	return func(target *T, list string) error {
		if isNoLimit(list) {
			*of(target) = site.NoLimits().TRES
			return nil
		}
		return setTRES(of(target), list, limitAmount)
	}
}

func limitAmount(text string, unit float64) (float64, bool) {
	if isNoLimit(text) {
		return site.NoLimit, true
	}
	amount, ok := slurmtext.Scaled(text, unit)
	return amount / unit, ok
}

// tresWeights reads weights, in which mem=0.25G means so much for each gigabyte.
func tresWeights[T any](of func(*T) *site.TRES) func(*T, string) error {
	return func(target *T, list string) error {
		*of(target) = site.TRES{}
		if isNoLimit(list) {
			return nil
		}
		return setTRES(of(target), list, func(text string, unit float64) (float64, bool) {
			digits, suffix := param.SplitUnit(text)
			weight, isNumber := slurmtext.Scaled(digits, 1)
			per, isUnit := slurmtext.Scaled("1"+suffix, unit)
			return weight * unit / cmp.Or(per, 1), isNumber && isUnit
		})
	}
}

func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" && !isAmong(item, "none (null)") {
			items = append(items, item)
		}
	}
	return items
}
