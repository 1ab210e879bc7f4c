package input

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func testSchema() Schema {
	return Schema{Columns: []Column{
		{Name: "name"}, {Name: "peak_load", Aliases: []string{"peak"}, Required: true}, {Name: "cores"},
	}}
}

// summary returns a table's rows as text, or its fault.
func summary(contents string) string {
	var rows []string
	_, err := ReadTable(Memory("t.csv", []byte(contents)), testSchema(), func(row *Table) {
		rows = append(rows, fmt.Sprint(row.Text(0), " ", row.Amount(1), " ", row.Count(2, 1, 9999)))
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(rows, "; ")
}

func TestTableAsPeopleSaveIt(t *testing.T) {
	const want = "a 0.5 2; b 1234.25 1"
	for way, contents := range map[string]string{
		"clean":                 "name,peak_load,cores\na,0.5,2\nb,1234.25,\n",
		"other order and names": "Cores,Peak Load,NAME,notes\n2,.5,a,x\n,1.23425e3,b,y\n",
		"alias":                 "name,peak,cores\na,+0.50,2.0\nb,1234.25,NA\n",
		"padding":               " name , peak_load\t,cores \n a ,\u00a00.5 , 2\n b,1234.25 , \n",
		"quotes":                "\"name\",\"peak_load\",\"cores\"\n\"a\",\"0.5\",\"2\"\n \"b\" ,\"1,234.25\",\"\"\n",
		"quoted decimal commas": "name,peak_load,cores\na,\"0,5\",2\nb,\"1234,25\",\n",
		"semicolons":            "sep=;\nname;peak_load;cores\na;0,5;2\nb;1.234,25;\n",
		"semicolons and points": "name;peak_load;cores\na;0.5;2\nb;1 234.250;\n",
		"tabs":                  "name\tpeak_load\tcores\na\t0,5\t2\nb\t1234,25\t\n",
		"bars":                  "name|peak_load|cores\na|0.5|2\nb|1234.25|\n",
		"title":                 "Name, rank; and more,,\n,,\nname,peak_load,cores\na,0.5,2\nb,1234.25,\n",
		"empty rows, comment":   "\n\nname,peak_load,cores\n\na,0.5,2\n,,\n# a, b, c, d\n \nb,1234.25,\n,,\n\n",
		"spare separators":      "name,peak_load,cores,,\na,0.5,2,,\nb,1234.25,,,,\n",
		"short row":             "name,peak_load,cores\na,0.5,2\nb,1234.25\n",
		"pandas index":          ",name,peak_load,cores\n0,a,0.5,2\n1,b,1234.25,\n",
		"numpy header":          "# name,peak_load,cores\na,0.5,2\nb,1234.25,\n",
	} {
		if got := summary(contents); got != want {
			t.Errorf("%s: got %s, want %s", way, got, want)
		}
	}
}

func TestTableFaults(t *testing.T) {
	for contents, want := range map[string]string{
		"":                                  "t.csv: the file has no header row",
		"1,2\n":                             "t.csv: the file has no header row",
		"name,cores\na,1\n":                 `t.csv:1: no column is named peak_load; the header reads "name,cores"`,
		"peak,peak_load\n1,1\n":             `t.csv:1: columns "peak" and "peak_load" both give peak_load`,
		"peak,naem\n1,a\n":                  `t.csv:1: unknown column "naem"; did you mean name?`,
		"peak,core\n1,1\n":                  `t.csv:1: unknown column "core"; did you mean cores?`,
		"name,peak load (pct)\na,1\n":       "did you mean peak_load?",
		"name,peak\n#a,1\n":                 "t.csv:2: the line may be a comment or a row",
		"name,peek\na,1\n":                  "did you mean peak_load?",
		"peak,CoresTotal\n1,1\n":            "did you mean cores?",
		"name,peak\na,\n":                   "t.csv:2: peak_load is empty",
		"name,peak\na,0,5\n":                "t.csv:2: the row has 3 cells but the header has 2",
		"peak,name\n1,a\n2":                 "t.csv:3: the file stops after 1 of this row's 2 cells",
		"peak,name\n1,\"a\n2,b\n":           "t.csv:2: a quote is never closed",
		"peak\n1\ninf\n":                    `t.csv:3: peak_load: "inf" is not a number`,
		"peak\n0x10\n":                      "is not a number",
		"peak\n1e999\n":                     "is too large",
		"peak\n1.2.3\n":                     "is not a number",
		"peak,name\n\"1,234\",a\n":          "t.csv:2: 1,234 is ambiguous in this file: write 1234 if",
		"peak;name\n1.234;a\n":              "t.csv:2: 1.234 is ambiguous",
		"peak;name\n1.234;a\n0,5;b\n":       "t.csv:2: 1.234 is ambiguous",
		"peak;name\n0.5;a\n1,234;b\n":       "t.csv:3: 1,234 is ambiguous",
		"peak" + strings.Repeat(",x", 2000): "more than the limit of 1000 cells",
	} {
		if got := summary(contents); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %s, want %s", contents, got, want)
		}
	}
}

func TestOtherNumbersSettleADoubtfulMark(t *testing.T) {
	for contents, want := range map[string]string{
		"peak;name\n1.234;a\n0.5;b\n":    "a 1.234 1; b 0.5 1",
		"peak\tname\n1,234\ta\n2,5\tb\n": "a 1.234 1; b 2.5 1",
		"peak;name\n1,234;NA\n":          "NA 1.234 1",
		"peak,name\n1.234,a\n":           "a 1.234 1",
	} {
		if got := summary(contents); got != want {
			t.Errorf("%q: got %s, want %s", contents, got, want)
		}
	}
}

func TestTableKeepsOtherColumnsAndPrintedDigits(t *testing.T) {
	schema := Schema{Columns: []Column{{Name: "value"}}}
	var got []string
	_, err := ReadTable(Memory("t.csv", []byte("Table 3\njobs;Value\nx;1.260,00\n")), schema, func(row *Table) {
		got = append(row.Names(), row.Numeral(0), row.Numeral(1))
	})
	if want := []string{"value", "jobs", "1260.00", "x"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestRowsWithSeparatorsInFreeColumnsAreLinedUp(t *testing.T) {
	isDigit := func(cell []byte) bool { return len(cell) == 1 && cell[0] <= '9' }
	schema := Schema{Columns: []Column{
		{Name: "id"}, {Name: "n", Fits: isDigit}, {Name: "last"}, {Name: "a", Free: true}, {Name: "b", Free: true},
	}}
	var got []string
	_, err := ReadTable(Memory("t", []byte("id|a|n|b|last\n1|\"x|y|2|z|e\n1|x|2|y|z||e\n1|x|2|3|z|e\n1|x\n")), schema,
		func(row *Table) {
			got = append(got, fmt.Sprint(row.Text(0), row.Text(1), row.Text(2), " ", row.Lost(1)))
		})
	if want := []string{"12e false", "12e false", "1e true", "1 true"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestTableAgreesWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "12", "3.5", ",", `"`, "\n", " x", "é"}
	var text strings.Builder
	out := csv.NewWriter(&text)
	want := [][]string{{"p", "q", "r"}}
	for range 20_000 { // enough to cross several buffers
		row := []string{"k", "", ""}
		for range random.IntN(8) {
			row[random.IntN(3)] += pieces[random.IntN(len(pieces))]
		}
		want = append(want, []string{strings.TrimSpace(row[0]), strings.TrimSpace(row[1]), strings.TrimSpace(row[2])})
	}
	_ = out.WriteAll(want)
	got := [][]string{want[0]}
	_, err := ReadTable(Memory("t", []byte(text.String())),
		Schema{Columns: []Column{{Name: "p"}, {Name: "q"}, {Name: "r"}}}, func(row *Table) {
			got = append(got, []string{row.Text(0), row.Text(1), row.Text(2)})
		})
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %d rows of %d, not all alike; error %v", len(got), len(want), err)
	}
}

func checkPlain(t *testing.T, text string) {
	value, end, f := scanPlain([]byte(text), 0)
	if f == other {
		return
	}
	want, err := strconv.ParseFloat(text[:end], 64)
	if err != nil || math.Float64bits(value) != math.Float64bits(want) {
		t.Fatalf("%q: read %q as %v, want %v", text, text[:end], value, want)
	}
	if end < len(text) && text[end]-'0' < 10 {
		t.Fatalf("%q: stopped after %q", text, text[:end])
	}
}

func TestPlainNumbersAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200_000 {
		digits := fmt.Sprintf("%019d", random.Int64())[random.IntN(19):]
		point := random.IntN(len(digits) + 1)
		checkPlain(t, digits[:point]+"."+digits[point:]+",12345678"[:random.IntN(9)])
		checkPlain(t, digits)
	}
}

func FuzzPlainNumber(f *testing.F) {
	f.Add("1234567.890123,4")
	f.Fuzz(checkPlain)
}

func FuzzTable(f *testing.F) {
	f.Add("Title\nname;peak;cores\n\"a\"\"\n\";1.234,5;2\n")
	f.Fuzz(func(t *testing.T, contents string) {
		plain := summary(contents)
		isASCII := !strings.ContainsFunc(contents, func(r rune) bool { return r > '~' || r < '\t' || r == '\r' })
		if isASCII {
			if got := summary("\ufeff" + contents); got != plain {
				t.Fatalf("with a byte order mark: got %s, want %s", got, plain)
			}
		}
	})
}

func FuzzFields(f *testing.F) {
	f.Add("7 -1\t 2.50 é" + strings.Repeat(" 123456789", 20))
	f.Fuzz(func(t *testing.T, line string) {
		fields := Fields{Lines: &Lines{line: []byte(line)}}
		fields.split()
		want := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' })
		if fields.Len() != len(want) {
			t.Fatalf("%q has %d fields, want %d", line, fields.Len(), len(want))
		}
		for i, field := range want {
			value, _ := new(numberParser).parse([]byte(field), 1)
			if string(fields.Field(i)) != field || fields.Number(i) != value {
				t.Fatalf("%q: field %d is %q, worth %v", line, i, fields.Field(i), fields.Number(i))
			}
		}
	})
}
