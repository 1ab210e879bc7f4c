package attempt

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAListKeepsItsOrderWhileNumbersAreReused(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var pool Pool
	var list List
	var want []ID
	pool.Reset()
	for step := range 2000 {
		if at := r.IntN(20); at < len(want) {
			list.Remove(&pool, want[at])
			pool.Remove(want[at])
			want = slices.Delete(want, at, at+1)
		} else {
			id, a := pool.Add(step, 0)
			if jobs := pool.Jobs(a); len(jobs) != 1 || int(jobs[0]) != step || pool.Extras(a).NextCopy != None {
				t.Fatalf("step %d: a new attempt has the jobs %v and %+v", step, jobs, pool.Extras(a))
			}
			if step%3 == 0 {
				pool.AddBundle(a, 2)
				pool.OwnExtras(a).NextCopy = id
			}
			list.Push(&pool, id)
			want = append(want, id)
		}
		var got []ID
		for id := list.First(); id != None; id = pool.Next(id) {
			got = append(got, id)
		}
		if !slices.Equal(got, want) || list.Len() != len(want) || pool.Holds(20) {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
	}
}
