// Package randomnodes draws small machines and requests, for tests.
package randomnodes

import (
	"strconv"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/random"
)

// Machine returns a few unequal nodes. Its partitions front and back overlap in the middle.
func Machine(s *random.Stream) *nodes.Machine {
	list := make([]nodes.Node, 1+s.Int(6))
	front, back := nodes.Partition{Name: "front", Memory: 1}, nodes.Partition{Name: "back"}
	for i := range list {
		n := &list[i]
		*n = nodes.Node{Name: "n" + strconv.Itoa(i), Weight: int64(s.Int(3) / 2)}
		n.Amount = nodes.Amount{Cores: int32(1 + s.Int(4)), GPUs: int32(s.Int(3)), Memory: int64(8 + 8*s.Int(2))}
		if n.Cores == 4 {
			n.Threads = int32(1 + s.Int(2))
		}
		if s.Int(2) == 0 {
			n.Features = []string{"fast"}
		}
		if i <= len(list)/2 {
			front.Nodes = append(front.Nodes, int32(i))
		}
		if i >= len(list)/2 {
			back.Nodes = append(back.Nodes, int32(i))
		}
	}
	return nodes.NewMachine(list, []nodes.Partition{front, back})
}

// Request returns one part of a job, which may fit no machine.
func Request(s *random.Stream, cores int) nodes.Request {
	r := nodes.Request{Cores: int32(cores), Exclusive: s.Int(8) == 0}
	if s.Int(2) == 0 {
		r.Nodes, r.Uneven = int32(1+s.Int(min(cores, 3))), s.Int(4) == 0
	}
	switch s.Int(8) {
	case 0, 1, 2:
		r.Memory = int64(1 + s.Int(10))
	case 3, 4:
		r.MemoryPerCore = int64(1 + s.Int(4))
	case 5:
		r.Memory = nodes.AllMemory
	}
	if s.Int(4) == 0 {
		r.GPUs = int32(1 + s.Int(2))
	}
	if s.Int(6) == 0 {
		r.Features = "fast"
	}
	r.Partition = []string{"", "", "", "front", "back", "back,front"}[s.Int(6)]
	return r
}

// InParts is Request, but a job of several cores sometimes has two parts that start together.
func InParts(s *random.Stream, cores int) nodes.Request {
	if cores == 1 || s.Int(3) > 0 {
		return Request(s, cores)
	}
	first := Request(s, 1+s.Int(cores-1))
	first.With = new(Request(s, cores-int(first.Cores)))
	return first
}

// AddRequests gives each job one for its cores. Some jobs ask alike.
func AddRequests(w *model.Workload, s *random.Stream, draw func(s *random.Stream, cores int) nodes.Request) {
	w.Requests = model.Requests{Index: make([]int32, w.Jobs())}
	last := map[int]int32{}
	for job := range w.Requests.Index {
		cores := w.Width(job)
		if _, known := last[cores]; !known || s.Int(3) > 0 {
			last[cores] = int32(len(w.Requests.Distinct))
			w.Requests.Distinct = append(w.Requests.Distinct, draw(s, cores))
		}
		w.Requests.Index[job] = last[cores]
	}
}
