package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/report/diff"
)

// junitCounts are the attributes that Jenkins's schema requires of a suite, besides its name.
type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Error   *junitFailure `xml:"error"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a suite for each sweep. Its cases have the same names every
// night, so that a CI server can follow them.
func JUnit(comparisons []*diff.Comparison, started time.Time) ([]byte, error) {
	var suites []junitSuite
	for _, c := range comparisons {
		suites = append(suites, suiteOf(c))
	}
	return encodeSuites(suites, started)
}

// StoppedJUnit returns one case with an error, for a comparison that has not finished.
func StoppedJUnit(cause string, started time.Time) ([]byte, error) {
	const name = "gridsweep"
	stopped := junitCase{Name: "the comparison finishes", Class: name, Error: &junitFailure{"it did not finish", cause}}
	suite := junitSuite{Name: name, junitCounts: junitCounts{Tests: 1, Errors: 1}, Cases: []junitCase{stopped}}
	return encodeSuites([]junitSuite{suite}, started)
}

func encodeSuites(suites []junitSuite, started time.Time) ([]byte, error) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for _, suite := range suites {
		suite.Timestamp = started.UTC().Format(time.RFC3339)
		all.Suites = append(all.Suites, suite)
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}

// IsJUnit reports whether text is JUnit XML, or is blank.
func IsJUnit(text io.Reader) bool {
	decoder := xml.NewDecoder(text)
	for {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token.Name.Local == "testsuites" || token.Name.Local == "testsuite"
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		}
	}
}

func suiteOf(c *diff.Comparison) junitSuite {
	const most = 200
	suite := junitSuite{Name: c.Name}
	add := func(name, failure string) {
		one := junitCase{Name: name, Class: c.Name}
		if failure != "" {
			one.Failure = &junitFailure{headline(c), failure}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, one)
		suite.Tests++
	}
	add("runs are compared", c.Problem)
	if c.Problem != "" && c.Added.Count == 0 {
		return suite
	}
	for _, g := range groups(c) {
		var text strings.Builder
		g.write(&text, most, most)
		add("no "+g.name+" runs", text.String())
	}
	var text strings.Builder
	writeChanges(&text, "  ", c.Flips, most)
	add("no flipped verdicts", text.String())
	return suite
}
