package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// The parameters that the form treats specially.
const (
	seedKey        = "seed"
	schedulerName  = "scheduler.name"
	platformKind   = "platform.kind"
	platformFile   = "platform.file"
	platformOnly   = "platform.only"
	platformPolicy = "platform.policy"
)

// A field asks for one parameter.
type field struct {
	param.Param
	// scheduler is the one whose parameter it is, or "". Each has values of its own,
	// which stay with it whether it is chosen first or second.
	scheduler string
}

// name is that of the field in the page and in requests.
func (f field) name() string {
	if f.scheduler == "" {
		return f.Key
	}
	return f.Key + "@" + f.scheduler
}

func isOfScheduler(key string) bool {
	return strings.HasPrefix(key, param.SchedulerPrefix) && key != schedulerName
}

func isChoice(p param.Param) bool { return p.Type == param.Bool || len(p.Choices) > 0 }

// offered returns the declarations that get a field. It leaves out those that
// name a file, but for the resource file, and the choices that would need one.
func offered(catalog *param.Catalog) []param.Param {
	params := []param.Param{
		{Key: seedKey, Type: param.Int, Default: int64(1), Min: param.Bound(0), Help: "Seed of all random draws."},
	}
	unasked := []string{
		scenario.LoneJobsKey, // the form sets it; the others go with files
		platformOnly, "platform.first", "platform.ignore", "platform.add_nodes", "platform.remove_nodes",
		"platform.carbon_start", "platform.carbon_time_zone", "grid.times_from", "workload.resample", "workload.weeks",
	}
	var unreachable []param.Condition
	for _, p := range catalog.Params {
		switch namesFile := p.Type == param.Path || p.Type == param.Paths; {
		case namesFile && p.Key != platformFile:
			if p.Required && p.When != nil {
				unreachable = append(unreachable, *p.When)
			}
		case strings.HasSuffix(p.Key, "_mips") && p.When != nil && p.When.Key == platformKind &&
			slices.Contains(p.When.Values, "file"): // those typed for another kind would replace the file's
		case !p.IsWildcard() && !slices.Contains(unasked, p.Key):
			params = append(params, p)
		}
	}
	for i, p := range params {
		params[i].Choices = slices.DeleteFunc(slices.Clone(p.Choices), func(choice string) bool {
			return slices.ContainsFunc(unreachable, func(c param.Condition) bool {
				return c.Key == p.Key && slices.Contains(c.Values, choice)
			})
		})
	}
	return params
}

// declared returns the first declaration of a key, if the form offers it.
func (s *Server) declared(key string) (param.Param, bool) {
	if i := slices.IndexFunc(s.params, func(p param.Param) bool { return p.Key == key }); i >= 0 {
		return s.params[i], true
	}
	return param.Param{}, false
}

// schedulers returns the names of those that can be chosen.
func (s *Server) schedulers() []string {
	p, _ := s.declared(schedulerName)
	return p.Choices
}
