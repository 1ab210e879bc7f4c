package results_test

import (
	"fmt"
	"log"

	"github.com/gridsweep/gridsweep/runner/results"
)

func ExampleOpen() {
	folder, err := results.Open("testdata/stored/format1")
	if err != nil {
		log.Fatal(err)
	}
	runs, err := folder.Runs("platform_cores", "makespan")
	if err != nil {
		log.Fatal(err)
	}
	for row := range runs.Rows {
		fmt.Println(runs.Column("platform_cores").Value(row), runs.Column("makespan").Float(row))
	}
	// Output:
	// 1 35
	// 2 20
}
