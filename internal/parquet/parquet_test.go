package parquet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/param"
)

// awkward has the patterns of nulls that the library's own statistics get wrong,
// over several row groups, and names that the library confuses.
func awkward(rows int) (fields []frame.Field, table [][]any) {
	random := rand.New(rand.NewPCG(1, 2))
	sometimes := func(value any) any {
		if random.IntN(3) == 0 {
			return nil
		}
		return value
	}
	when := func(condition bool, value any) any {
		if condition {
			return value
		}
		return nil
	}
	columns := []struct {
		name string
		of   param.Type
		cell func(row int) any
	}{
		{"row", param.Int, func(row int) any { return int64(row) }},
		{"first_null", param.Int, func(row int) any { return when(row > 0, int64(row%5-2)) }},
		{"wide", param.Int, func(int) any { return sometimes(int64(random.Uint64())) }},
		{"signed", param.Float, func(int) any { return sometimes(random.Float64() - 0.5) }},
		{"negative", param.Float, func(row int) any { return -float64(row) }},
		{"late", param.Float, func(row int) any { return when(row > rows*3/4, 2.5) }},
		{"constant", param.Float, func(int) any { return 0.0 }},
		{"nothing", param.Float, func(int) any { return nil }},
		{"flag", param.Bool, func(row int) any { return sometimes(row%3 == 0) }},
		{"always", param.Bool, func(int) any { return true }},
		{"run_id", param.String, func(row int) any { return fmt.Sprintf("%x", row/1000) }},
		{"a.b", param.String, func(row int) any { return sometimes([]string{"easy", "", "é, ü", "z"}[row%4]) }},
		{"a46b", param.String, func(int) any { return sometimes("easy") }},
		{"changing", param.String, func(row int) any { return fmt.Sprint(max(0, row-rows/2) % 3) }},
	}
	table = make([][]any, rows)
	for _, c := range columns {
		fields = append(fields, frame.Field{Name: c.name, Type: c.of})
		for row := range table {
			table[row] = append(table[row], c.cell(row))
		}
	}
	return fields, table
}

func write(t testing.TB, fields []frame.Field, rows [][]any) string {
	path := filepath.Join(t.TempDir(), "table.parquet")
	must(t, parquet.Write(path, fields, rows))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func differences(table *frame.Table, fields []frame.Field, rows [][]any) error {
	if table.Rows != len(rows) {
		return fmt.Errorf("%d rows, want %d", table.Rows, len(rows))
	}
	for i, field := range fields {
		column := table.Column(field.Name)
		for row := range rows {
			if got := column.Value(row); got != rows[row][i] {
				return fmt.Errorf("%s of row %d is %#v, want %#v", field.Name, row, got, rows[row][i])
			}
		}
	}
	return nil
}

func TestTablesReadBack(t *testing.T) {
	for _, count := range []int{0, 1, 7, 8, 9, 100, 70_000} {
		fields, rows := awkward(count)
		table, err := parquet.Read(write(t, fields, rows))
		must(t, err)
		must(t, differences(table, fields, rows))
	}
}

func TestColumnsAreSelectedAndCoded(t *testing.T) {
	fields := []frame.Field{
		{Name: "x", Type: param.Float}, {Name: "n", Type: param.Int}, {Name: "s", Type: param.String},
	}
	path := write(t, fields, [][]any{{2.5, 7, "b"}, {math.NaN(), nil, nil}, {2.5, 3, "a"}})
	table, err := parquet.Read(path, "x", "s", "absent")
	must(t, err)
	x, s := table.Column("x").Axis(), table.Column("s").Axis()
	if got := fmt.Sprint(x.Codes, x.Values, s.Codes, s.Values); got != "[0 -1 0] [2.5] [0 -1 1] [b a]" {
		t.Error(got)
	}
	if n := table.Column("n"); len(table.Columns) != 2 || !n.IsNull(0) || !math.IsNaN(n.Float(0)) || n.Text(0) != "" {
		t.Errorf("%d columns, and n is %v", len(table.Columns), n)
	}
}

func TestBadRowLeavesTheOldTable(t *testing.T) {
	fields := []frame.Field{{Name: "n", Type: param.Int}}
	path := write(t, fields, [][]any{{1}})
	for _, row := range [][]any{{1.5}, {"1"}, {}, {1, 2}} {
		if parquet.Write(path, fields, [][]any{row}) == nil {
			t.Errorf("%v was accepted", row)
		}
	}
	table, err := parquet.Read(path)
	must(t, err)
	must(t, differences(table, fields, [][]any{{int64(1)}}))
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("left %v", files)
	}
}

// The script compares filtered reads with the rows as JSON, and saves the table
// again as pandas and DuckDB do.
func TestDuckDBPandasAndArrowFilterRightly(t *testing.T) {
	python := testenv.Python(t, "duckdb", "pandas", "pyarrow")
	fields, rows := awkward(70_000)
	path := write(t, fields, rows)
	dir := filepath.Dir(path)
	truth, err := json.Marshal(rows)
	must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "truth.json"), truth, 0o666)))
	script := exec.CommandContext(t.Context(), python, "testdata/filters.py", dir)
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, name := range []string{"arrow.parquet", "duckdb.parquet"} {
		table, err := parquet.Read(filepath.Join(dir, name))
		must(t, err)
		must(t, differences(table, fields, rows))
	}
}

func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	fields, rows := awkward(40)
	path := write(t, fields, rows)
	intact, err := os.ReadFile(path)
	must(t, err)
	const pages = 1200 // bytes; the footer, which follows them, has no checksum
	for at := 0; at < len(intact); at += 3 {
		if table, err := readWithFlip(t, path, intact, at, at%8); err == nil && at < pages {
			must(t, differences(table, fields, rows))
		}
	}
	for size := len(intact) - 1; size >= 0; size-- {
		must(t, os.Truncate(path, int64(size)))
		if _, err := parquet.Read(path); err == nil {
			t.Fatalf("read a file cut to %d bytes", size)
		}
	}
}

// readWithFlip reads a file while one of its bits is flipped. Writing the whole file would take longer than that.
func readWithFlip(t *testing.T, path string, intact []byte, at, bit int) (*frame.Table, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	put := func(value byte) {
		_, err := file.WriteAt([]byte{value}, int64(at))
		must(t, err)
	}
	put(intact[at] ^ 1<<bit)
	defer put(intact[at])
	return parquet.Read(path)
}

// A wrong count, type or codec could make the library ask for more memory than
// there is, which ends the process and cannot be recovered from.
func TestNoFlippedBitCrashesOrShortensAColumn(t *testing.T) {
	fields, rows := awkward(40)
	path := write(t, fields, rows)
	intact, err := os.ReadFile(path)
	must(t, err)
	for bit := range 8 * len(intact) {
		table, err := readWithFlip(t, path, intact, bit/8, bit%8)
		if err != nil {
			continue
		}
		for _, column := range table.Columns {
			if column.Len() != len(rows) {
				t.Fatalf("with bit %d flipped, %s has %d rows", bit, column.Name, column.Len())
			}
		}
	}
}

func FuzzReadTable(f *testing.F) {
	fields, rows := awkward(20)
	path := write(f, fields, rows)
	seed, err := os.ReadFile(path)
	must(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, os.WriteFile(path, data, 0o666))
		table, err := parquet.Read(path)
		if err != nil {
			if _, ok := errors.AsType[*param.InputError](err); !ok {
				t.Fatal(err)
			}
			return
		}
		for _, column := range table.Columns {
			if codes := column.Axis().Codes; len(codes) != table.Rows {
				t.Fatalf("%s has %d of %d rows", column.Name, len(codes), table.Rows)
			}
		}
	})
}
