package workload

import (
	"bytes"
	"path"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// The values of workload.format.
const (
	csvFormat      = "csv"
	parquetFormat  = "parquet"
	swfFormat      = "swf"
	sacctFormat    = "sacct"
	etcFormat      = "etc"
	daxFormat      = "dax"
	batsimFormat   = "batsim"
	workflowFormat = "wfformat"
	dagFormat      = "dag"
	// anyJSON stands for the last three until the file's keys tell them apart.
	anyJSON = "json"
)

// guessFormat goes by the extension where that is one format's own. Logs and
// matrices are often saved as .txt, .log, .0 or with none.
func (s source) guessFormat(text *input.Text, own []model.Column) string {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(s.file.Name), ".gz"))
	isTable, head := extension == ".csv" || extension == ".tsv", bytes.TrimSpace(text.Head)
	mapsLength := s.mapping.Gives("mi") || s.mapping.Gives("runtime")
	switch {
	case text.IsParquet() && hasSacctHeader(text) && !mapsLength && !hasColumn(text, "", "mi", "runtime"):
		return sacctFormat
	case text.IsParquet(), extension == ".parquet":
		return parquetFormat
	case extension == ".swf", extension == ".etc", extension == ".sacct", extension == ".json":
		return extension[1:]
	case extension == ".dax", isDAX(head):
		return daxFormat
	case bytes.HasPrefix(head, []byte("{")):
		return anyJSON
	case isTable && (hasColumn(text, "", "mi", "runtime") || mapsLength):
		return csvFormat
	case s.columns != "", isPaddedSacct(text), hasSacctHeader(text):
		return sacctFormat
	case hasColumn(text, "", "mi", "runtime"):
		return csvFormat
	case hasColumn(text, findDelimiter(head, nil), "JobIDRaw"), isSeparatedByBars(head) && !mapsLength:
		return sacctFormat
	case isTable:
		return csvFormat
	}
	format := guessFromNumbers(head)
	if format == etcFormat && jobSchema(own, s).FoundIn(text) {
		return csvFormat // a table of numbers, whose header an ETC file would have for a title
	}
	return format
}

func isSeparatedByBars(head []byte) bool {
	return bytes.Count(head, []byte("|")) > 1+bytes.Count(head, []byte("\n"))
}

func hasColumn(text *input.Text, delimiter string, names ...string) bool {
	return input.Schema{Columns: []input.Column{{Name: names[0], Aliases: names}}, Delimiter: delimiter}.FoundIn(text)
}

// guessFromNumbers knows SWF by its comments, or by the -1 of an unknown value.
func guessFromNumbers(head []byte) string {
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(line)
		switch {
		case bytes.HasPrefix(line, []byte(";")):
			return swfFormat
		case len(line) == 0 || len(bytes.Trim(line[:min(len(line), 40)], "0123456789+-.,;eE \t\r")) > 0: // a title
		case bytes.Contains(line, []byte(" -1")), bytes.Contains(line, []byte("\t-1")):
			return swfFormat
		default:
			return etcFormat
		}
	}
	return csvFormat
}
