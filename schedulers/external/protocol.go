package external

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model"
)

// protocolVersion changes only when a correct program would stop working.
const protocolVersion = 1

func eventNames() map[model.EventKind]string {
	return map[model.EventKind]string{
		model.Submitted: "submitted", model.Ready: "ready", model.Done: "done", model.Lost: "lost",
		model.Up: "up", model.Down: "down", model.Refreshed: "refreshed", model.Timer: "timer",
		model.Started: "started", model.CopyEnded: "copy_ended",
	}
}

func featureNames() map[model.Feature]string {
	return map[model.Feature]string{
		model.ParallelJobs: "parallel", model.Dependencies: "dependencies", model.ETCMatrices: "etc",
		model.ChangingGrids: "changes", model.Requirements: "requirements", model.UntargetedJobs: "untargeted",
		model.SeveralBrokers: "brokers",
	}
}

// The messages to the program. A bandwidth of 0 is unlimited.

// greeting is what the start messages of both roles have.
type greeting struct {
	Type     string         `json:"type"`
	Protocol int            `json:"protocol"`
	Role     string         `json:"role"`
	Params   map[string]any `json:"params"`
	Seed     *int           `json:"seed"`
	Carbon   *carbonInfo    `json:"carbon,omitempty"`
}

type carbonInfo struct {
	Times  []float64 `json:"times"`
	Values []float64 `json:"g_per_kwh"`
}

type startMessage struct {
	greeting
	JobCount  int            `json:"job_count"`
	Features  []string       `json:"features"`
	Overhead  float64        `json:"overhead"`
	Network   networkInfo    `json:"network"`
	Resources []resourceInfo `json:"resources"`
}

type networkInfo struct {
	Model     string  `json:"model"`
	Bandwidth float64 `json:"bandwidth"`
	Latency   float64 `json:"latency"`
}

type resourceInfo struct {
	Name       string         `json:"name"`
	Cores      int            `json:"cores"`
	MIPS       float64        `json:"mips"`
	Policy     string         `json:"policy"`
	Price      float64        `json:"price"`
	Arch       string         `json:"arch"`
	OS         string         `json:"os"`
	Parent     int            `json:"parent"`
	Bandwidth  float64        `json:"bandwidth"`
	Latency    float64        `json:"latency"`
	Egress     float64        `json:"egress"`
	Up         bool           `json:"up"`
	IdleWatts  float64        `json:"idle_watts"`
	BusyWatts  float64        `json:"busy_watts"`
	Attributes map[string]any `json:"attributes"`
	Forwards   bool           `json:"forwards,omitempty"`
	Nodes      []nodeInfo     `json:"nodes,omitempty"`
}

// eventsMessage also ends a run, with the type "end".
type eventsMessage struct {
	Type string  `json:"type"`
	Time float64 `json:"time"`
	// Jobs are those submitted since the last message.
	Jobs []jobInfo `json:"jobs,omitempty"`
	// Requests are of those that ask for more than cores. Older helpers refuse a job with an unknown key.
	Requests []requestInfo `json:"requests,omitempty"`
	// Attributes has an entry for each of Jobs, if they have any.
	Attributes []map[string]any `json:"attributes,omitempty"`
	// Up is given when it has changed.
	Up      []bool      `json:"up,omitempty"`
	Events  []eventInfo `json:"events"`
	Outlook *outlook    `json:"outlook,omitempty"`
}

type jobInfo struct {
	Job      int        `json:"job"`
	ID       string     `json:"id"`
	Submit   float64    `json:"submit"`
	MI       float64    `json:"mi"`
	Cores    int        `json:"cores"`
	InBytes  float64    `json:"in_bytes,omitempty"`
	OutBytes float64    `json:"out_bytes,omitempty"`
	User     string     `json:"user,omitempty"`
	Budget   float64    `json:"budget,omitempty"`
	Deadline float64    `json:"deadline,omitempty"`
	Target   *int       `json:"target,omitempty"`
	Parents  []edgeInfo `json:"parents,omitempty"`
}

type edgeInfo struct {
	Job  int32   `json:"job"`
	Data float64 `json:"data"`
}

type eventInfo struct {
	Kind     string `json:"kind"`
	Job      *int   `json:"job,omitempty"`
	Resource *int   `json:"resource,omitempty"`
	State    string `json:"state,omitempty"`
}

type answerMessage struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

type loadInfo struct {
	BusyCores  int     `json:"busy_cores"`
	Queued     int     `json:"queued"`
	LocalCores int     `json:"local_cores"`
	LocalWork  float64 `json:"local_work"`
}

// The replies.

type startReply struct {
	Protocol int `json:"protocol"`
	// Wants is nil for the usual kinds of event.
	Wants   []string `json:"wants"`
	Cannot  []string `json:"cannot"`
	Outlook bool     `json:"outlook"`
	Packed  bool     `json:"packed"`
}

// replyOf ends the program's turn, unless it asks something.
type replyOf[Decision, Question any] struct {
	Decisions []Decision `json:"decisions"`
	Ask       *Question  `json:"ask"`
	paramUsage
}

// decision has one of Send, Bundle, Copy, Cancel, Reject, WakeAt and Note.
type decision struct {
	Send     *int     `json:"send"`
	Bundle   []int    `json:"bundle"`
	Resource *int     `json:"resource"`
	MI       *float64 `json:"mi"`
	InBytes  *float64 `json:"in_bytes"`
	OutBytes *float64 `json:"out_bytes"`
	Price    *float64 `json:"price"`
	After    *int     `json:"after"`

	Copy   *int     `json:"copy"`
	Cancel *int     `json:"cancel"`
	Reject *int     `json:"reject"`
	WakeAt *float64 `json:"wake_at"`
	note
}

// note is a decision of either role.
type note struct {
	Note  *string `json:"note"`
	Value any     `json:"value"`
	Job   *int    `json:"job"`
}

type question struct {
	For    string   `json:"for"`
	Job    *int     `json:"job"`
	Parent *int32   `json:"parent"`
	Cores  *int     `json:"cores"`
	Bytes  *float64 `json:"bytes"`
	From   *int     `json:"from"`
}

// present is nil for the -1 that stands for no job or resource.
func present(number int) *int {
	if number < 0 {
		return nil
	}
	return &number
}

// key is one key of a decision or question. A null counts as not given.
type key struct {
	name  string
	given bool
}

// checkOneOf refuses a decision that does nothing, or several things.
func checkOneOf(verbs []key) error {
	given := 0
	for _, verb := range verbs {
		if verb.given {
			given++
		}
	}
	if given == 1 {
		return nil
	}
	var names []string
	for _, verb := range verbs {
		names = append(names, verb.name)
	}
	return fmt.Errorf("it must have one of %s", english.WordSeries(names, "and"))
}

// form lists the keys of one kind of decision or question.
type form struct{ required, optional []string }

// check refuses a key that is missing, or that would have no effect.
func (f form) check(keys []key) error {
	for _, k := range keys {
		switch required := slices.Contains(f.required, k.name); {
		case required && !k.given:
			return fmt.Errorf("it names no %s", k.name)
		case k.given && !required && !slices.Contains(f.optional, k.name):
			return fmt.Errorf("%q does not belong in it", k.name)
		}
	}
	return nil
}
