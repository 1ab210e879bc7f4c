package platform

import (
	"cmp"
	"strings"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
	"github.com/gridsweep/gridsweep/model/site"
)

// The parameters that give nodes, and the files that go with them.
const (
	NodesKey        = "platform.nodes"
	ConfKey         = "platform.slurm_conf"
	AccountsKey     = "platform.accounts"
	QOSKey          = "platform.qos"
	UsageKey        = "platform.usage"
	ReservationsKey = "platform.slurm_reservations"
	EventsKey       = "platform.node_events"

	policyKey = "platform.policy"
)

func nodeParams() []param.Param {
	return []param.Param{
		{Key: NodesKey, Type: param.Path, Help: "CSV file of nodes, with their cores, memory, GPUs and partitions."},
		{
			Key: ConfKey, Type: param.Path, Implies: map[string]string{policyKey: model.Slurm},
			Includes: slurmconf.Includes,
			Help:     "A site's slurm.conf, which gives the nodes and the scheduler's settings.",
		},
		{
			Key: slurmconf.AddKey, Type: param.String,
			Help: "Nodes to add: `8 like g001`, a NodeName line with Partitions, or none. Separate several with `;`.",
		},
		{
			Key: slurmconf.RemoveKey, Type: param.String,
			Help: "Nodes to remove: a host range such as `n[01-08]`, or none.",
		},
	}
}

func siteParams() []param.Param {
	return []param.Param{
		{Key: AccountsKey, Type: param.Path, Help: "Shares and limits, from `sacctmgr -P show associations`."},
		{Key: QOSKey, Type: param.Path, Help: "Priorities and limits of each QOS, from `sacctmgr -P show qos`."},
		{Key: UsageKey, Type: param.Path, Help: "Each user's usage when the jobs begin, from `sshare -P -a`."},
		{Key: ReservationsKey, Type: param.Path, Help: "Reservations of nodes, from `sacctmgr -P show reservations`."},
		{Key: EventsKey, Type: param.Path, Help: "When nodes were down or drained, from `sacctmgr -P show events`."},
		{
			Key: slurmconf.Prefix + "*", Type: param.Any, Loose: true, OfPolicy: true,
			Help: "One of Slurm's settings in place of the site's, such as PriorityWeightAge or partition.gpu.MaxTime.",
		},
	}
}

// HasNodeFile reports whether a file describes a run's nodes.
func HasNodeFile(v param.Values) bool { return v.Has(NodesKey) || v.Has(ConfKey) }

// siteSource keys, in the cache, all that a site is built from. It has either a file of nodes or a pool's cores.
type siteSource struct {
	table, conf                                *param.File
	pool                                       int
	accounts, qos, usage, reservations, events *param.File
	// changes has names and values, each ended by a zero byte.
	changes, add, remove, zone string
	scale                      float64
	hasWarmUp                  bool
}

func siteSourceOf(v param.Values) siteSource {
	s := siteSource{
		table: v.File(NodesKey), conf: v.File(ConfKey), accounts: v.File(AccountsKey), qos: v.File(QOSKey),
		usage: v.File(UsageKey), reservations: v.File(ReservationsKey), events: v.File(EventsKey),
		add: v.String(slurmconf.AddKey), remove: v.String(slurmconf.RemoveKey), zone: v.String(dates.ZoneKey),
		scale: v.Float("platform.scale"), hasWarmUp: v.Float("workload.warm_up") > 0,
	}
	for name, value := range v.Under(slurmconf.Prefix) {
		if items, isList := value.([]string); isList {
			value = strings.Join(items, ",")
		}
		s.changes += name + "\x00" + strings.ReplaceAll(param.Format(value), "\x00", " ") + "\x00"
	}
	return s
}

// parsed reads a file once for each use. It gives nil for no file.
func parsed[T interface{ Bytes() int64 }](
	files *input.Cache, key string, file *param.File, read func(*param.File) (T, error),
) (value T, err error) {
	type use struct {
		key  string
		file *param.File
	}
	if file == nil {
		return value, nil
	}
	return input.Load(files, use{key, file}, func() (T, int64, error) { return sized(read(file)) })
}

func sized[T interface{ Bytes() int64 }](value T, err error) (T, int64, error) {
	if err != nil {
		return value, 0, err
	}
	return value, value.Bytes(), nil
}

func (s siteSource) config(files *input.Cache) (*slurmconf.Config, error) {
	switch {
	case s.conf != nil && s.table != nil:
		return nil, param.ErrorIn(NodesKey, "%s gives the nodes already; keep one, or see %s",
			ConfKey, slurmconf.AddKey)
	case s.conf != nil:
		return parsed(files, ConfKey, s.conf, slurmconf.Read)
	case s.table != nil:
		return parsed(files, NodesKey, s.table, slurmconf.ReadNodes)
	}
	return slurmconf.Pool(s.pool), nil
}

// builtSite has what each run would otherwise work out again.
type builtSite struct {
	*slurmconf.Built
	underSlurm, underOthers []model.Setting
	notices                 []string
}

func (s siteSource) build(files *input.Cache) (builtSite, error) {
	return input.Load(files, s, func() (builtSite, int64, error) {
		in, err := s.inputs(files)
		if err != nil {
			return builtSite{}, 0, err
		}
		b, err := slurmconf.Build(in)
		if err != nil {
			return builtSite{}, 0, err
		}
		return sized(builtSite{b, b.Settings(true), b.Settings(false), b.Notices()}, nil)
	})
}

func (s siteSource) inputs(files *input.Cache) (in slurmconf.Inputs, err error) {
	in = slurmconf.Inputs{Add: s.add, Remove: s.remove, Scale: s.scale, HasWarmUp: s.hasWarmUp}
	for texts := strings.Split(s.changes, "\x00"); len(texts) > 2; texts = texts[2:] {
		in.Changes = append(in.Changes, slurmconf.Change{Name: texts[0], Value: texts[1]})
	}
	if in.Zone, err = dates.Load(s.zone); err != nil {
		return in, err
	}
	in.Config, err = s.config(files)
	rows := func(key string, file *param.File, read func(*param.File) (*slurmconf.Rows, error)) *slurmconf.Rows {
		value, fault := parsed(files, key, file, read)
		err = cmp.Or(err, fault)
		return value
	}
	in.Accounts = rows(AccountsKey, s.accounts, slurmconf.ReadAccounts)
	in.QOS = rows(QOSKey, s.qos, slurmconf.ReadQOS)
	in.Usage = rows(UsageKey, s.usage, slurmconf.ReadUsage)
	in.Reservations = rows(ReservationsKey, s.reservations, slurmconf.ReadReservations)
	in.Events = rows(EventsKey, s.events, slurmconf.ReadEvents)
	return in, err
}

// CountNodes returns how many nodes a run's files describe, or 0 if they are faulty.
func CountNodes(v param.Values, files *input.Cache) (count int) {
	if !HasNodeFile(v) {
		return 0
	}
	b, err := siteSourceOf(v).build(files)
	for i := 0; err == nil && i < len(b.Clusters); i++ {
		if m := b.Clusters[i].Machine; m != nil {
			count += len(m.Nodes)
		}
	}
	return count
}

// SiteOf returns a run's set-up of Slurm, which its resources share but for their nodes. It is nil if that is faulty.
func SiteOf(v param.Values, files *input.Cache) *site.Site {
	source := siteSourceOf(v)
	if !HasNodeFile(v) {
		source = source.ofPool(1)
	}
	b, err := source.build(files)
	for i := 0; err == nil && i < len(b.Clusters); i++ {
		if s := b.Clusters[i].Site; s != nil {
			return s
		}
	}
	return nil
}

// ofPool is for a resource that no file gives nodes, and whose cores are already scaled.
func (s siteSource) ofPool(cores int) siteSource {
	s.pool, s.add, s.remove, s.scale = cores, "", "", 1
	return s
}
