package changes

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/gridsweep/gridsweep/runner/compare"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a suite for each sweep. Its cases have the same names every
// night, so that a CI server can follow them.
func JUnit(comparisons []*compare.Comparison) ([]byte, error) {
	var all struct {
		XMLName  xml.Name     `xml:"testsuites"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Suites   []junitSuite `xml:"testsuite"`
	}
	for _, c := range comparisons {
		suite := suiteOf(c)
		all.Suites, all.Tests, all.Failures = append(all.Suites, suite), all.Tests+suite.Tests, all.Failures+suite.Failures
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}

func suiteOf(c *compare.Comparison) junitSuite {
	const most = 200
	suite := junitSuite{Name: c.Name}
	add := func(name, failure string) {
		one := junitCase{Name: name, Class: c.Name}
		if failure != "" {
			one.Failure = &junitFailure{headline(c), failure}
			suite.Failures++
		}
		suite.Cases, suite.Tests = append(suite.Cases, one), suite.Tests+1
	}
	if add("runs are compared", c.Problem); c.Problem != "" && c.Added.Count == 0 {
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
