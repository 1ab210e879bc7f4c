package input

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"

	"github.com/gridsweep/gridsweep/model/param"
)

func countLines(file *param.File) (lines int, err error) {
	text, err := Open(file)
	if err != nil {
		return 0, err
	}
	defer text.Close()
	l := NewLines(text)
	for l.Next() {
		lines++
	}
	return lines, l.Err()
}

// bomb returns a gzip file of many members, each a megabyte of one piece of text.
func bomb(piece string, megabytes int) *param.File {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, _ = w.Write(bytes.Repeat([]byte(piece), 1<<20/len(piece)))
	_ = w.Close()
	return Memory("t.gz", bytes.Repeat(member.Bytes(), megabytes))
}

func TestLimitsRefuseEarly(t *testing.T) {
	corrupt := bomb("1\n", 1)
	stored, _ := corrupt.Open()
	contents, _ := io.ReadAll(stored)
	contents[len(contents)-6]++
	for want, file := range map[string]*param.File{
		"t.gz: the file expands more than 200 times":          bomb("1234567\n", 10_000),
		"t.gz:1: the line is longer than the limit of 16 MiB": bomb("7", 10_000),
		"t.gz: this is not a text file":                       bomb("\x00", 10_000),
		"t.gz: gzip: invalid checksum":                        Memory("t.gz", contents),
		"big: the file is larger than the limit of 16 GiB":    {Path: "big", Size: 17 << 30},
	} {
		if _, err := countLines(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLineEndsAcrossReads(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		contents := strings.Repeat("ab"+ending, 50_000)
		file := &param.File{Open: func() (io.ReadCloser, error) {
			return io.NopCloser(iotest.OneByteReader(strings.NewReader(contents))), nil
		}}
		if lines, err := countLines(file); lines != 50_000 || err != nil {
			t.Errorf("%q: got %d lines and %v", ending, lines, err)
		}
	}
}
