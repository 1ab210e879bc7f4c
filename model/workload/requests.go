package workload

import (
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// requestBuilder fills a workload's Requests, and holds each distinct one once.
type requestBuilder struct {
	*model.Requests
	byValue map[nodes.Request]int32
	// parts gives equal further parts one address, so that equal jobs compare as equal.
	parts map[nodes.Request]*nodes.Request
}

func newRequestBuilder(requests *model.Requests) *requestBuilder {
	b := &requestBuilder{requests, map[nodes.Request]int32{}, map[nodes.Request]*nodes.Request{}}
	for index, r := range requests.Distinct {
		b.byValue[r] = int32(index)
	}
	return b
}

// add gives the next job its request.
func (b *requestBuilder) add(r nodes.Request) { b.Index = append(b.Index, b.indexOf(r)) }

func (b *requestBuilder) indexOf(r nodes.Request) int32 {
	index, known := b.byValue[r]
	if !known {
		// Each may be part of a long line.
		r.Features, r.Partition = strings.Clone(r.Features), strings.Clone(r.Partition)
		index = int32(len(b.Distinct))
		b.byValue[r] = index
		b.Distinct = append(b.Distinct, r)
	}
	return index
}

// join gives the first of some jobs a request that has all of theirs as its parts.
func (b *requestBuilder) join(jobs []int32) {
	var rest *nodes.Request
	for i := len(jobs) - 1; i >= 0; i-- {
		part := b.Distinct[b.Index[jobs[i]]]
		part.With = rest
		if b.parts[part] == nil {
			b.parts[part] = &part
		}
		rest = b.parts[part]
	}
	b.Index[jobs[0]] = b.indexOf(*rest)
}

// selectRequests also forgets the requests that no job has any more.
func selectRequests(all model.Requests, jobs []int32) model.Requests {
	selected := model.Requests{Index: columnar.Select(all.Index, jobs)}
	places := make([]int32, len(all.Distinct)) // from 1
	for job, index := range selected.Index {
		if places[index] == 0 {
			selected.Distinct = append(selected.Distinct, all.Distinct[index])
			places[index] = int32(len(selected.Distinct))
		}
		selected.Index[job] = places[index] - 1
	}
	return selected
}

// requestBytes estimates the memory that requests take, with the shapes that a run makes of them.
func requestBytes(r *model.Requests) int {
	const perDistinct = 600
	return 4*len(r.Index) + perDistinct*len(r.Distinct)
}
