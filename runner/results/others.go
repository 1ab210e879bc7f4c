package results

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// packedJobsFile has the job rows of all runs too short for a file of their own.
const packedJobsFile = JobsFolder + "/packed.parquet"

// otherTables writes the tables that have each distinct run once.
type otherTables struct {
	store *Store
	dir   string
	packer
	// writers has a table from its first row on.
	writers map[string]*tableWriter
	linked  []File
	// notices counts the runs that gave each.
	notices map[string]int
}

func (s *Store) newOtherTables(dir string) *otherTables {
	return &otherTables{store: s, dir: dir, writers: map[string]*tableWriter{}, notices: map[string]int{}}
}

func (t *otherTables) write(ctx context.Context, runs []Wanted) ([]File, error) {
	defer func() {
		for _, w := range t.writers {
			w.abandon()
		}
	}()
	required := []string{TimingsFile, DetailsFile}
	reader := t.store.newReader()
	for _, run := range runs {
		r, _, err := reader.read(run.ID)
		if err == nil {
			err = t.add(run, r)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(runs, func(run Wanted) bool { return run.Record.Jobs }) {
		required = append(required, LostAttemptsFile)
		if len(t.linked) == 0 {
			required = append(required, packedJobsFile)
		}
	}
	for _, table := range required {
		if _, err := t.writer(table); err != nil {
			return nil, err
		}
	}
	var files []File
	for _, table := range slices.Sorted(maps.Keys(t.writers)) {
		file, err := t.writers[table].closeAs(table)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return append(files, t.linked...), nil
}

func (t *otherTables) writer(table string) (w *tableWriter, err error) {
	w = t.writers[table]
	if w != nil {
		return w, nil
	}
	fields := map[string][]Field{
		TimingsFile: timingFields(), DetailsFile: detailFields(),
		LostAttemptsFile: lostAttemptFields(), packedJobsFile: jobFields(t.store.catalog),
	}[table]
	if w, err = createTable(filepath.Join(t.dir, table), newBatch(fields)); err == nil {
		t.writers[table] = w
	}
	return w, err
}

// noticesOfRuns gives each notice once, with the number of runs that it concerns.
func (t *otherTables) noticesOfRuns() (texts []string) {
	for _, notice := range slices.Sorted(maps.Keys(t.notices)) {
		texts = append(texts, "In "+english.Plural(t.notices[notice], "run", "")+", "+notice)
	}
	return texts
}

func (t *otherTables) add(run Wanted, r *record) error {
	for notice := range strings.Lines(string(r.notices)) {
		t.notices[strings.TrimSpace(notice)]++
	}
	details := wantedDetails(r.details, flagsOf(run.Record))
	if err := cmp.Or(t.addTiming(run, r), t.addPacked(DetailsFile, r.id, details...)); err != nil || !run.Record.Jobs {
		return err
	}
	if err := cmp.Or(t.addPacked(LostAttemptsFile, r.id, r.lostAttempts), t.addPacked(packedJobsFile, r.id, r.jobs)); err != nil || r.flags&hasJobFile == 0 {
		return err
	}
	file := r.jobFile
	file.Path = JobsFolder + "/" + run.ID.String() + ".parquet"
	t.linked = append(t.linked, file)
	return link(t.store.jobFilePath(run.ID, file), filepath.Join(t.dir, file.Path))
}

func (t *otherTables) addTiming(run Wanted, r *record) error {
	w, err := t.writer(TimingsFile)
	if err != nil {
		return err
	}
	schedulerTime := math.NaN()
	if run.Record.SchedulerTime && r.status() == OK {
		schedulerTime = r.schedulerTime.Seconds()
	}
	w.columns[0].hex(r.id[:])
	w.columns[1].float(r.cpu.Seconds())
	w.columns[2].float(schedulerTime)
	return w.flushIfFull()
}

// addPacked adds one run's rows. If it has none, there is no batch or one that is empty.
func (t *otherTables) addPacked(table string, id sweep.ID, batches ...[]byte) error {
	if len(batches) == 0 || len(batches[0]) == 0 {
		return nil
	}
	w, err := t.writer(table)
	if err != nil {
		return err
	}
	for _, packed := range batches {
		if err := t.unpack(w.batch, packed); err != nil {
			return err
		}
	}
	w.nameRun(id)
	return w.flushIfFull()
}
