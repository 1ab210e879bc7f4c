package workload

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
)

func fileParams() []param.Param {
	one := param.Bound(1)
	return append([]param.Param{
		{
			Key: "workload.file", Type: param.Path, Required: true, Implies: map[string]string{kindKey: fileKind},
			Help: "File of jobs, which may be compressed with gzip.",
		},
		{
			Key: "workload.format", Type: param.String,
			Choices: []string{
				csvFormat, parquetFormat, swfFormat, sacctFormat, batsimFormat, workflowFormat, daxFormat, etcFormat,
				dagFormat,
			},
			Help: "Format of the file. Without it, the extension and then the contents decide.",
		},
		{Key: "workload.columns", Type: param.Strings, Help: "Column names of a sacct log that has no header."},
		{
			Key: dates.ZoneKey, Type: param.String,
			Help: "Time zone of the dates that state none, such as Europe/Paris. Without it, UTC.",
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
			Key: whereKey, Type: param.String,
			Help: "Keeps only the rows of a table or log that meet this condition, such as runtime > 0.",
		},
		{
			Key: "workload.machines", Type: param.Int, Min: one, Max: param.Bound(model.MaxResources),
			Help: "Machines in an ETC file that does not state its size.",
		},
		{
			Key: "workload.tasks", Type: param.Int, Min: one, Max: param.Bound(model.MaxJobs),
			Help: "Tasks in an ETC file that does not state its size. Without it, they are counted.",
		},
	}, input.MappingParams("workload", "{cores: cpu_count, runtime: duration / 1000}")...)
}

// datedFileKeys name the other files whose dates are in the workload's zone.
var datedFileKeys = []string{
	platform.ConfKey, platform.EventsKey, platform.ReservationsKey, "grid.changes", platform.CarbonKey,
}

// source is a file and all that affects how it is read.
type source struct {
	file               *param.File
	format             string
	columns, timeZone  string
	cluster, partition string
	machines, tasks    int
	mapping            input.Mapping
	// onNodes says that the platform has nodes, so that what jobs ask of them is read.
	onNodes bool
	// needsHosts says that the run has outages, whose starts are found from where jobs ran.
	needsHosts bool
	// sharesZone says that other files are read in timeZone too.
	sharesZone bool
}

func buildFile(v param.Values, seed random.Seed, files *input.Cache, own []model.Column) (*model.Workload, error) {
	s := source{
		file: v.File("workload.file"), format: v.String("workload.format"),
		columns: strings.Join(v.Strings("workload.columns"), ","), timeZone: v.String(dates.ZoneKey),
		cluster: v.String("workload.cluster"), partition: v.String("workload.partition"),
		machines: v.Int("workload.machines"), tasks: v.Int("workload.tasks"),
		mapping: input.MappingOf(v, "workload").WithFilter(v),
		onNodes: onNodes(v), needsHosts: v.Has(platform.EventsKey),
		sharesZone: slices.ContainsFunc(datedFileKeys, v.Has),
	}
	e := editsOf(v)
	edit := func() (*model.Workload, error) {
		w, err := load(files, s, func() (*model.Workload, error) { return s.read(own) })
		if err != nil {
			return nil, err
		}
		w, err = e.apply(w, cachedOrder(files, s), seed)
		if fault, ok := errors.AsType[*param.InputError](err); ok && fault.File == "" { // a sweep may have many files
			return nil, param.ErrorIn(fault.Key, "%s (in %s)", fault.Cause, s.file.Path)
		}
		return w, err
	}
	if e.resample || e.jitters(seed) {
		return edit()
	}
	type edited struct {
		source
		edits
	}
	return load(files, edited{s, e}, edit)
}

func load(files *input.Cache, key any, build func() (*model.Workload, error)) (*model.Workload, error) {
	return input.Load(files, key, func() (*model.Workload, int64, error) {
		w, err := build()
		if err != nil {
			return nil, 0, err
		}
		const edgeBytes = 32
		bytes := columnBytes(w) + edgeBytes*w.Graph.Edges()
		if w.ETC != nil {
			bytes += 8 * len(w.ETC.Seconds)
		}
		return w, int64(bytes), nil
	})
}

func (s source) read(own []model.Column) (*model.Workload, error) {
	return input.Read(s.file, func(text *input.Text) (*model.Workload, error) { return s.readText(text, own) })
}

func (s source) readText(text *input.Text, own []model.Column) (*model.Workload, error) {
	if s.format == "" {
		s.format = s.guessFormat(text, own)
	}
	switch {
	case text.IsParquet() && s.format != parquetFormat && s.format != sacctFormat:
		return nil, param.ErrorIn("workload.format", "%s is a Parquet file; remove this", s.file.Name)
	case !text.IsParquet() && s.format == parquetFormat:
		return nil, text.Explain(param.ErrorAt(text.Path, 0, "this is not a Parquet file, or its start is damaged"))
	}
	text.Recognised = s.format == daxFormat && isDAX(text.Head)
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
	if misfit := columnar.Conform(w.Attributes, own); misfit != "" {
		return nil, param.ErrorAt(text.Path, 0, "%s holds text, but this program declares a column of numbers", misfit)
	}
	rebase(w)
	if w.UnixTime > 0 || w.Origin >= dates.EarliestUnixTime {
		w.UnixTime += w.Origin
	}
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

// checkOptions refuses a parameter that the file's format would ignore. It also checks the time zone,
// for all the files that share it.
func (s source) checkOptions() error {
	mapKey := s.mapping.FirstKey()
	isTable := s.format == csvFormat || s.format == parquetFormat || s.format == sacctFormat
	for _, option := range []struct {
		key, needs string
		ignored    bool
	}{
		{"workload.cluster", "a sacct log", s.cluster != "" && s.format != sacctFormat},
		{"workload.columns", "a sacct log", s.columns != "" && s.format != sacctFormat},
		{dates.ZoneKey, "a table or a sacct log", s.timeZone != "" && !isTable && !s.sharesZone},
		{"workload.partition", "a sacct or SWF log",
			s.partition != "" && s.format != sacctFormat && s.format != swfFormat},
		{"workload.ignore", "a table with named columns", s.mapping.Ignores() && !isTable},
		{mapKey, "a table, or a sacct or SWF log", mapKey != "" && !isTable && s.format != swfFormat},
		{"workload.machines", "an ETC matrix", s.machines != 0 && s.format != etcFormat},
		{"workload.tasks", "an ETC matrix", s.tasks != 0 && s.format != etcFormat},
	} {
		if option.ignored {
			return param.ErrorIn(option.key, "%s is not %s, so this would have no effect", s.file.Name, option.needs)
		}
	}
	_, err := dates.Load(s.timeZone)
	return err
}

func (s source) parse(text *input.Text, own []model.Column) (*model.Workload, error) {
	switch s.format {
	case csvFormat, parquetFormat:
		return readCSV(text, s, own)
	case swfFormat:
		return readSWF(text, s)
	case sacctFormat:
		return readSacct(text, s)
	case etcFormat:
		return readETC(text, s)
	case daxFormat:
		return readDAX(text)
	}
	return readJSON(text, s.format)
}
