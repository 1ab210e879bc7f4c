// Package results defines a result folder: its manifest, the columns of its tables,
// which sweep owns it, and how its files are replaced together.
//
// Results travel one way:
//
//	execute -> store (finished runs, in .store) -> tables and manifest -> report, diff, export
//
// Package store keeps runs as they finish, and calls ReplaceTables once it has them
// all. The report then adds its files with Folder.WriteReport. Package transaction
// makes each replacement atomic, and package parquet reads and writes the files.
//
// A reader needs only Open:
//
//	folder, err := results.Open("out/small")
//	runs, err := folder.Runs("scheduler_name", "makespan")
//	first := runs.Column("makespan").Float(0)
//
// Folder.Scan streams a table that may be too large to hold, such as the jobs.
package results
