package workload

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

func fileKind() kind {
	return kind{name: "file", draws: func(param.Values) bool { return false }, build: buildFile, params: []param.Param{
		{Key: "workload.file", Type: param.Path, Required: true, Implies: map[string]string{kindKey: "file"}, Help: "File of jobs, which may be compressed with gzip."},
	}}
}

type source struct{ file *param.File }

func buildFile(v param.Values, _ random.Seed, files *input.Cache) (*model.Workload, error) {
	s := source{v.File("workload.file")}
	return input.Load(files, s, func() (*model.Workload, int64, error) {
		text, err := input.Open(s.file)
		if err != nil {
			return nil, 0, err
		}
		defer text.Close()
		w, err := readCSV(text)
		return w, s.file.Size, err
	})
}
