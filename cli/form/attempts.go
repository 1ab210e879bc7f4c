package form

import (
	"slices"
	"sync"
)

// An attempt is what came of pressing Run once.
type attempt struct {
	id    string
	setup *setup
	// problems stopped it. Without any, it had a result.
	problems problems
	// unused says why some fields had no effect.
	unused problems
	// notices are the others on its inputs.
	notices []string
	// setupFiles has the sweep file, its inputs and their archive, by name, if it got that far.
	setupFiles map[string][]byte
	// files has the result's report and tables, until it expires.
	files map[string][]byte
}

// recent holds the last attempts in memory. Only the last few results keep their files.
type recent struct {
	mu       sync.Mutex
	attempts []attempt
}

func (r *recent) keep(latest attempt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts = append(r.attempts, latest)
	results := 0
	for i := range slices.Backward(r.attempts) {
		if r.attempts[i].files != nil {
			results++
		}
		if results > maxResults {
			r.attempts[i].files = nil
		}
	}
	if len(r.attempts) > maxAttempts {
		oldest := slices.IndexFunc(r.attempts, func(a attempt) bool { return a.files == nil })
		r.attempts = slices.Delete(r.attempts, oldest, oldest+1)
	}
}

// find returns the zero attempt for one that is unknown or no longer kept.
func (r *recent) find(id string) attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.attempts, func(a attempt) bool { return a.id == id }); i >= 0 {
		return r.attempts[i]
	}
	return attempt{}
}
