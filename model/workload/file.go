package workload

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

func fileKind() kind {
	one := param.Bound(1)
	draws := func(v param.Values) bool { return editsOf(v).resample }
	return kind{name: "file", takesEdits: true, draws: draws, build: buildFile, params: append([]param.Param{
		{
			Key: "workload.file", Type: param.Path, Required: true, Implies: map[string]string{kindKey: "file"},
			Help: "File of jobs, which may be compressed with gzip.",
		},
		{
			Key: "workload.format", Type: param.String,
			Choices: []string{csvFormat, swfFormat, sacctFormat, batsimFormat, workflowFormat, etcFormat, dagFormat},
			Help:    "Format of the file. Without it, the extension and then the contents decide.",
		},
		{Key: "workload.columns", Type: param.Strings, Help: "Column names of a sacct log that has no header."},
		{
			Key: "workload.time_zone", Type: param.String,
			Help: "Time zone in which a sacct log was printed, such as Europe/Paris. Without it, UTC.",
		},
		{
			Key: "workload.cluster", Type: param.String,
			Help: "Keeps only the jobs of this cluster in a sacct log. Commas separate several.",
		},
		{
			Key: "workload.partition", Type: param.String,
			Help: "Keeps only the jobs of this partition in a sacct or SWF log. Commas separate several.",
		},
		{
			Key: "workload.machines", Type: param.Int, Min: one, Max: param.Bound(model.MaxResources),
			Help: "Machines in an ETC file that does not state its size.",
		},
		{
			Key: "workload.tasks", Type: param.Int, Min: one, Max: param.Bound(model.MaxJobs),
			Help: "Tasks in an ETC file that does not state its size. Without it, they are counted.",
		},
	}, input.MappingParams("workload", "{submit: timestamp, cores: cpu_count}")...)}
}

// source is a file and all that affects how it is read.
type source struct {
	file               *param.File
	format             string
	columns, timeZone  string
	cluster, partition string
	machines, tasks    int
	mapping            input.Mapping
}

func buildFile(v param.Values, seed random.Seed, in inputs) (*model.Workload, error) {
	s := source{
		file: v.File("workload.file"), format: v.String("workload.format"),
		columns: strings.Join(v.Strings("workload.columns"), ","), timeZone: v.String("workload.time_zone"),
		cluster: v.String("workload.cluster"), partition: v.String("workload.partition"),
		machines: v.Int("workload.machines"), tasks: v.Int("workload.tasks"), mapping: input.MappingOf(v, "workload"),
	}
	e := editsOf(v)
	edit := func() (*model.Workload, error) {
		w, err := load(in.files, s, func() (*model.Workload, error) { return s.read(in.own) })
		if err != nil {
			return nil, err
		}
		return e.apply(w, seed)
	}
	if e.resample {
		return edit()
	}
	type edited struct {
		source
		edits
	}
	return load(in.files, edited{s, e}, edit)
}

func load(files *input.Cache, key any, build func() (*model.Workload, error)) (*model.Workload, error) {
	return input.Load(files, key, func() (*model.Workload, int64, error) {
		w, err := build()
		if err != nil {
			return nil, 0, err
		}
		return w, workloadBytes(w), nil
	})
}

func (s source) read(own []model.Column) (*model.Workload, error) {
	text, err := input.Open(s.file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	if s.format == "" {
		s.format = s.guessFormat(text, own)
	}
	if len(bytes.TrimSpace(text.Head)) == 0 {
		return nil, param.ErrorAt(text.Path, 0, "the file is empty")
	}
	if err := s.checkOptions(); err != nil {
		return nil, text.Explain(err)
	}
	w, err := s.parse(text, own)
	if err == nil && w.Jobs() == 0 {
		err = param.ErrorAt(text.Path, 0, "the file has no jobs%s", listDropped(w.Trace))
	}
	if err != nil {
		return nil, text.Explain(err)
	}
	rebase(w)
	return w, nil
}

// rebase moves the whole seconds before the first submit into the origin, so that
// nothing done to the times depends on where the file's clock starts.
func rebase(w *model.Workload) {
	if w.Submit == nil || w.Submit[0] < 1 {
		return
	}
	w.Origin = math.Floor(slices.Min(w.Submit))
	for job, submit := range w.Submit {
		w.Submit[job] = input.Rebased(submit, w.Origin)
	}
}

// checkOptions refuses a parameter that the file's format would ignore.
func (s source) checkOptions() error {
	mapKey := s.mapping.FirstKey()
	for _, option := range []struct {
		key, needs string
		ignored    bool
	}{
		{"workload.cluster", "a sacct log", s.cluster != "" && s.format != sacctFormat},
		{"workload.columns", "a sacct log", s.columns != "" && s.format != sacctFormat},
		{"workload.time_zone", "a sacct log", s.timeZone != "" && s.format != sacctFormat},
		{"workload.partition", "a sacct or SWF log",
			s.partition != "" && s.format != sacctFormat && s.format != swfFormat},
		{mapKey, "a table with named columns", mapKey != "" && s.format != csvFormat && s.format != sacctFormat},
		{"workload.machines", "an ETC matrix", s.machines != 0 && s.format != etcFormat},
		{"workload.tasks", "an ETC matrix", s.tasks != 0 && s.format != etcFormat},
	} {
		if option.ignored {
			return param.ErrorIn(option.key, "%s is not %s, so this would have no effect", s.file.Name, option.needs)
		}
	}
	return nil
}

func (s source) parse(text *input.Text, own []model.Column) (*model.Workload, error) {
	switch s.format {
	case csvFormat:
		return readCSV(text, s.mapping, own)
	case swfFormat:
		return readSWF(text, s)
	case sacctFormat:
		return readSacct(text, s)
	case etcFormat:
		return readETC(text, s)
	}
	return readJSON(text, s.format)
}
