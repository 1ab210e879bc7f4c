package model

import "github.com/gridsweep/gridsweep/model/nodes"

// Requests is a column of what jobs ask of nodes. Many jobs ask alike.
type Requests struct {
	// Index points into Distinct for each job. A request's AllCores are the job's Width.
	Index    []int32
	Distinct []nodes.Request
}

// Request returns what a job asks of nodes.
func (w *Workload) Request(job int) nodes.Request {
	if w.Requests.Index == nil {
		return nodes.Request{Cores: int32(w.Width(job))}
	}
	return w.Requests.Distinct[w.Requests.Index[job]]
}

// AddPlainRequests gives jobs without Requests ones for nothing but their cores.
func (w *Workload) AddPlainRequests() {
	if w.Requests.Index != nil {
		return
	}
	w.Requests = Requests{Index: make([]int32, w.Jobs())}
	byCores := map[int]int32{}
	for job := range w.Requests.Index {
		index, known := byCores[w.Width(job)]
		if !known {
			index = int32(len(w.Requests.Distinct))
			byCores[w.Width(job)] = index
			w.Requests.Distinct = append(w.Requests.Distinct, nodes.Request{Cores: int32(w.Width(job))})
		}
		w.Requests.Index[job] = index
	}
}

// Shape returns a job's shape on the resource's nodes, or nil if it does not fit them.
func (r *Resource) Shape(w *Workload, job int) *nodes.Shape {
	return r.Shapes.ByRequest[w.Requests.Index[job]]
}

func (r *Resource) meetsRequest(w *Workload, job int) bool {
	if r.Shapes != nil {
		return r.Shape(w, job) != nil
	}
	return !w.Requests.Distinct[w.Requests.Index[job]].NeedsNodes()
}

// HasNodes reports whether any resource has.
func (p *Platform) HasNodes() bool {
	for r := range p.Resources {
		if p.Resources[r].Nodes != nil {
			return true
		}
	}
	return false
}

// Withdrawn is a job that waited in a real queue, and held others up, until it was cancelled or the log ended.
type Withdrawn struct {
	// These are as a Workload's Submit.
	Submit, Until float64
	User          string
	Request       nodes.Request
	Submission
}
