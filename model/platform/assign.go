package platform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
)

func usesSlurm(r model.Resource) bool { return r.Policy == model.Slurm && computes(r) }

// withNodes returns a copy of a platform in which resources have their nodes, or the platform itself if none has any.
func withNodes(shared *model.Platform, v param.Values, w *model.Workload, files *input.Cache, own Own) (
	*model.Platform, error,
) {
	if !HasNodeFile(v) && !slices.ContainsFunc(shared.Resources, usesSlurm) {
		return shared, nil
	}
	a := &assigner{p: new(*shared), source: siteSourceOf(v), files: files, jobs: w}
	a.p.Resources, a.p.Notices = slices.Clone(shared.Resources), slices.Clone(shared.Notices)
	if HasNodeFile(v) {
		if err := a.assignFromFile(v, own); err != nil {
			return nil, err
		}
	}
	return a.p, a.splitPools()
}

// assigner gives one platform its nodes.
type assigner struct {
	p      *model.Platform
	source siteSource
	files  *input.Cache
	jobs   *model.Workload
}

func give(r *model.Resource, c slurmconf.Cluster) {
	if r.Nodes, r.Slurm, r.Cores = c.Machine, c.Site, 0; c.Machine != nil {
		r.Cores = c.Machine.Cores()
	}
}

func (a *assigner) assignFromFile(v param.Values, own Own) error {
	b, err := a.source.build(a.files)
	switch {
	case err != nil:
		return err
	case a.jobs.ETC != nil:
		return param.ErrorIn(a.key(), "an ETC matrix brings its own one-core machines")
	case v.String(kindKey) == fileKind:
		err = a.assignByName(b, v, own)
	default:
		err = a.makeResources(b, v)
	}
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(a.p.Resources, computes) {
		return param.ErrorIn(slurmconf.RemoveKey, "it leaves no node")
	}
	a.describe(b)
	return nil
}

func (a *assigner) key() string {
	if a.source.conf != nil {
		return ConfKey
	}
	return NodesKey
}

// makeResources makes each from the plain cluster's first, which has the speed, price and link.
func (a *assigner) makeResources(b builtSite, v param.Values) error {
	switch {
	case v.Has("platform.cores"):
		return param.ErrorIn("platform.cores", "%s gives the cores; remove this, or see platform.scale and %s",
			a.key(), slurmconf.AddKey)
	case b.Clusters[0].Resource == "":
		for i := range a.p.Resources {
			give(&a.p.Resources[i], b.Clusters[0])
		}
		return nil
	case v.Has("platform.resources"):
		return param.ErrorIn("platform.resources", "the column resource of %s names them; remove this", NodesKey)
	}
	plain := a.p.Resources[0]
	a.p.Resources = nil
	for _, c := range b.Clusters {
		plain.Name = c.Resource
		give(&plain, c)
		a.p.Resources = append(a.p.Resources, plain)
	}
	return nil
}

// assignByName matches the nodes with the whole file of resources, since a run may use only some of those.
func (a *assigner) assignByName(b builtSite, v param.Values, own Own) error {
	whole, err := sourceOf(v).read(a.files, own)
	if err != nil {
		return err
	}
	config, err := a.source.config(a.files)
	if err != nil {
		return err
	}
	asWritten, _ := siteSource{table: a.source.table, conf: a.source.conf, scale: 1}.build(a.files)
	find, byName := whole.Finder(), map[string]slurmconf.Cluster{}
	for i, c := range b.Clusters {
		row, err := whole.rowFor(c.Resource, config.ClusterName(), find)
		if err != nil {
			return config.ErrorAbout(c.Resource, "%v", err)
		}
		r := &whole.Resources[row]
		if _, isTaken := byName[r.Name]; isTaken {
			return config.ErrorAbout(c.Resource, "%s is another spelling of %s; use one",
				input.Quote(c.Resource), r.Name)
		}
		if line := whole.coresLines[row]; line > 0 && asWritten.Built != nil {
			if m := asWritten.Clusters[i].Machine; m != nil && m.Cores() != r.Cores {
				return param.ErrorAt(v.File("platform.file").Path, int(line),
					"%s has %d cores here, but its nodes have %d; leave the cell empty", r.Name, r.Cores, m.Cores())
			}
		}
		byName[r.Name] = c
	}
	for i := range a.p.Resources {
		if c, hasNodes := byName[a.p.Resources[i].Name]; hasNodes && computes(a.p.Resources[i]) {
			give(&a.p.Resources[i], c)
		}
	}
	return nil
}

// describe adds a site's settings and notices, unless another site has given its own.
func (a *assigner) describe(b builtSite) {
	p, underSlurm := a.p, slices.ContainsFunc(a.p.Resources, usesSlurm)
	p.UsesZone = p.UsesZone || b.UsesDates || b.HasStart
	if underSlurm && b.UsesDates && a.jobs.UnixTime == 0 && a.jobs.Jobs() > 0 {
		p.Notices = append(p.Notices, "reservations and node events have dates and the jobs have none, "+
			"so the jobs' times are taken as seconds since 1970")
	}
	if underSlurm && b.UsesSeconds && a.jobs.UnixTime != 0 {
		p.Notices = append(p.Notices, "the jobs have dates, so the numbers in reservations and node events "+
			"are taken as seconds since 1970; write dates there too")
	}
	notices := b.notices
	if first := slices.IndexFunc(p.Resources, func(r model.Resource) bool { return r.Nodes != nil }); first >= 0 {
		r := &p.Resources[first]
		if len(b.Clusters) == 1 { // otherwise a resource has only some of the partitions
			notices = slices.Concat(notices, unmatchedPartitions(a.jobs, r.Nodes))
		}
		if underSlurm {
			notices = slices.Concat(notices, unmatchedInSite(a.jobs, r.Slurm))
		}
	}
	for _, notice := range notices {
		if !slices.Contains(p.Notices, notice) {
			p.Notices = append(p.Notices, notice)
		}
	}
	switch {
	case p.Settings != nil:
	case underSlurm:
		p.Settings = b.underSlurm
	default:
		p.Settings = b.underOthers
		if a.source.conf != nil {
			p.Notices = append(p.Notices, a.source.conf.Name+": policies other than slurm follow only its nodes, "+
				"its partitions' nodes and its rules for memory")
		}
	}
}

// splitPools gives nodes of one core to each pool that is under the policy slurm.
func (a *assigner) splitPools() error {
	total := 0
	for i := range a.p.Resources {
		r := &a.p.Resources[i]
		if r.Nodes != nil || !usesSlurm(*r) {
			continue
		}
		if a.source.table != nil || a.source.conf != nil {
			return param.ErrorIn(a.key(), "it has no nodes for %s, which needs them under the policy slurm", r.Name)
		}
		if total += r.Cores; total > nodes.MaxNodes {
			return param.ErrorIn(policyKey, "under slurm each core of a pool is a node, and the limit is %d; "+
				"describe the nodes in %s", nodes.MaxNodes, NodesKey)
		}
		b, err := a.source.ofPool(r.Cores).build(a.files)
		if err != nil {
			return err
		}
		give(r, b.Clusters[0])
		a.describe(b)
	}
	if total > 0 {
		a.p.Notices = append(a.p.Notices, "the policy slurm needs nodes, so each core of a pool is taken as one; see "+
			NodesKey+" and "+ConfKey)
	}
	return nil
}

// rowFor finds the resource that nodes belong to. Those that name none go to the only one, or else by ClusterName.
func (t resourceTable) rowFor(resource, clusterName string, find func(string) (int, error)) (int, error) {
	first := slices.IndexFunc(t.Resources, computes)
	switch {
	case resource != "":
	case !slices.ContainsFunc(t.Resources[first+1:], computes):
		return first, nil
	case clusterName == "":
		return 0, errors.New("platform.file has several resources; " +
			"say whose nodes these are, in a column resource or by ClusterName")
	}
	row, err := find(cmp.Or(resource, clusterName))
	if err == nil && !computes(t.Resources[row]) {
		err = fmt.Errorf("%s is a router, which has no nodes", t.Resources[row].Name)
	}
	return row, err
}
