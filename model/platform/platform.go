// Package platform builds a run's resources, from a generator or a file.
package platform

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// The values of platform.kind.
const (
	kindKey     = "platform.kind"
	clusterKind = "cluster"
	fileKind    = "file"
	randomKind  = "random"
	treeKind    = "tree"
)

// Own is what a program adds to the names that a platform may use.
type Own struct {
	Columns  []model.Column
	Policies []string
}

func (o Own) allPolicies() []string {
	return slices.Concat(model.Policies(), []string{model.Slurm}, o.Policies)
}

// Params declares the platform's parameters.
func Params(own Own) []param.Param {
	only := func(params []param.Param, kinds ...string) []param.Param {
		return param.Only(kindKey, kinds, params...)
	}
	return slices.Concat(
		[]param.Param{{
			Key: kindKey, Type: param.String, Default: clusterKind,
			Choices: []string{clusterKind, fileKind, randomKind, treeKind},
			Help: "Where the resources come from: equal clusters, a file, " +
				"or a generator of flat platforms or of trees.",
		}},
		only(clusterParams(), clusterKind),
		only(fileParams(), fileKind),
		only(nodeParams(), clusterKind, fileKind),
		only(randomParams(), randomKind, treeKind),
		only(treeParams(), treeKind),
		[]param.Param{
			{
				Key: policyKey, Type: param.String, Choices: own.allPolicies(),
				Aliases: map[string]string{"space": model.FCFS},
				Help:    "Queue policy of every resource. Without it, each has the one in its file, or else fcfs.",
			},
			{
				Key: "platform.scale", Type: param.Float, Default: 1.0,
				Above: param.Bound(0), Max: param.Bound(model.MaxCores),
				Help: "Multiplies every resource's cores, or its count of each kind of node, " +
					"which are then rounded and at least 1.",
			},
		},
		siteParams(),
		wattsParams(),
		carbonParams(),
	)
}

// Draws reports whether the platform differs between replications.
func Draws(v param.Values) bool {
	for _, d := range drawnRanges {
		if low, high := d.bounds(v); low < high {
			return true
		}
	}
	return v.Int("platform.max_children") > 1
}

// Build returns the resources on which a run's jobs are to run. Other runs may
// share them, so the caller must not change them. own lists the users' columns,
// and must be the same for one cache.
func Build(
	v param.Values, seed random.Seed, w *model.Workload, files *input.Cache, own Own,
) (*model.Platform, error) {
	build := func(v param.Values) (*model.Platform, error) { return buildWithoutWatts(v, seed, w, files, own) }
	p, err := build(v)
	if err != nil {
		return nil, err
	}
	return withWatts(p, v, files, own, build)
}

func buildWithoutWatts(
	v param.Values, seed random.Seed, w *model.Workload, files *input.Cache, own Own,
) (p *model.Platform, err error) {
	switch v.String(kindKey) {
	case clusterKind:
		p, err = buildClusters(v, w)
	case fileKind:
		p, err = buildFile(v, seed, files, own)
	default:
		p, err = buildRandom(v, seed)
	}
	if err == nil {
		p, err = withNodes(p, v, w, files, own)
	}
	if err == nil && w.ETC != nil && len(p.Resources) != w.ETC.Machines {
		return nil, param.ErrorIn(kindKey, "the platform has %d resources but the ETC matrix has %d machines; "+
			"give no platform to use the matrix's own",
			len(p.Resources), w.ETC.Machines)
	}
	return p, err
}

// overrides are the parameters that apply to every kind of platform.
type overrides struct {
	policy string
	scale  float64
}

func overridesOf(v param.Values) overrides {
	return overrides{v.String(policyKey), v.Float("platform.scale")}
}

func (o overrides) apply(p *model.Platform) error {
	for i := range p.Resources {
		r := &p.Resources[i]
		if o.policy != "" {
			r.Policy = o.policy
		}
		if r.Cores == 0 {
			continue
		}
		cores := max(1, math.Round(float64(r.Cores)*o.scale))
		if cores > model.MaxCores {
			return param.ErrorIn("platform.scale",
				"it gives %s more cores than the limit of %d", r.Name, model.MaxCores)
		}
		r.Cores = int(cores)
	}
	return nil
}

// newResource returns a resource named for its position, with every default.
func newResource(position int) model.Resource {
	return model.Resource{Name: "R" + strconv.Itoa(position), Cores: 1, Policy: model.FCFS, Parent: model.AtBroker}
}

// IsAmbiguous reports whether a file's policy column could mean two policies by a name.
func (o Own) IsAmbiguous(policy string) bool {
	same := 0
	for _, name := range slices.Concat(o.allPolicies(), slices.Sorted(maps.Keys(policySpellings))) {
		if input.Fold(name) == input.Fold(policy) {
			same++
		}
	}
	return same > 1 && slices.Contains(o.Policies, policy)
}
