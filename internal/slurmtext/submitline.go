package slurmtext

import (
	"slices"
	"strings"
)

// SubmitLine is the command line of a job, as sacct shows it: with its quotes dropped.
type SubmitLine struct {
	// Program is sbatch, srun or salloc, or "" for any other line.
	Program string
	// Parts has the options of each part of the job. They end at the script or at --wrap.
	Parts [][]Option
	// Wraps says that the options end at --wrap, since nothing shows where its command ends.
	Wraps bool
}

// SubmitProgram returns the Program of a line.
func SubmitProgram(line string) string {
	for path := range strings.FieldsSeq(line) {
		switch program := path[strings.LastIndexByte(path, '/')+1:]; program {
		case "sbatch", "srun", "salloc":
			return program
		}
		break
	}
	return ""
}

// ReadSubmitLine takes a line apart. Colons separate the parts of a heterogeneous job.
func ReadSubmitLine(text string) (line SubmitLine) {
	if line.Program = SubmitProgram(text); line.Program == "" {
		return line
	}
	words := strings.Fields(text)[1:]
	options := make([]Option, 0, len(words))
	for len(words) > 0 && !line.Wraps {
		if IsOption(words[0]) {
			var o Option
			o, words = NextOption(words)
			if line.Wraps = o.Name == "wrap"; !line.Wraps {
				options = append(options, o)
			}
			continue
		}
		colon := slices.Index(words, ":")
		if colon < 0 || colon > 0 && line.Program != "srun" { // each of its parts names a program
			break
		}
		line.Parts, options, words = append(line.Parts, options), nil, words[colon+1:]
	}
	line.Parts = append(line.Parts, options)
	return line
}

// HasScript reports whether a script may have added options.
func (l SubmitLine) HasScript() bool {
	return l.Program == "" || l.Program == "sbatch" && !l.Wraps
}

// IsUnmodelled reports whether an option bears on where or when a job runs, in a way that no replay follows.
func (o Option) IsUnmodelled() bool {
	switch o.Name {
	case "nodelist", "nodefile", "exclude", "contiguous", "switches", "prefer", "licenses", "nice", "time-min":
		return true
	}
	return false
}
