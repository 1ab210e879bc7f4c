package metrics

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// nodeMetrics are those of runs on nodes, and of policies that take cores away.
func nodeMetrics() []runMetric {
	return []runMetric{
		count("terminated", "Killed by the policy", lower,
			"Those of the killed jobs that the policy stopped before their limit, as preemption may.",
			(*Meter).terminated),
		count("preemptions", "Preempted and requeued", lower,
			"Times that a policy sent a running job back to its queue.",
			func(m *Meter) int { return m.Result.Preemptions }),
		measure("gpu_utilisation", "GPU utilisation", "", higher,
			"GPU-seconds held by the jobs that ran, over all the nodes' GPUs, up or not, for the makespan.",
			func(m *Meter) float64 {
				return m.heldShare(m.Result.GPUSeconds, func(n *nodes.Node) float64 { return float64(n.GPUs) })
			}),
		measure("memory_utilisation", "Memory utilisation", "", neither,
			"Memory held by the jobs that ran, over all the nodes' for the makespan. "+
				"Null if some node's is not known, or if jobs share it.",
			(*Meter).memoryUtilisation),
		{param.Metric{Name: "changed_settings", Type: param.Int, Label: "Changed settings",
			Help: "Settings of the site that the sweep makes differ from its files. Null without nodes."},
			(*Meter).changedSettings},
	}
}

func (m *Meter) terminated() (jobs int) {
	for _, isTerminated := range m.Result.Schedule.Terminated {
		if isTerminated {
			jobs++
		}
	}
	return jobs
}

// heldShare divides what jobs held by what the nodes offered throughout the makespan.
func (m *Meter) heldShare(held float64, amount func(*nodes.Node) float64) float64 {
	if !m.onNodes {
		return math.NaN()
	}
	total := 0.0
	for r := range m.Platform.Resources {
		if machine := m.Platform.Resources[r].Nodes; machine != nil {
			for i := range machine.Nodes {
				total += amount(&machine.Nodes[i])
			}
		}
	}
	return share(held, total*m.makespan())
}

func (m *Meter) memoryUtilisation() float64 {
	sharesMemory := func(r model.Resource) bool { return r.Nodes != nil && r.Nodes.SharesMemory }
	if m.onNodes && slices.ContainsFunc(m.Platform.Resources, sharesMemory) {
		return math.NaN()
	}
	return m.heldShare(m.Result.ByteSeconds, func(n *nodes.Node) float64 {
		if n.Memory >= nodes.Unlimited {
			return math.NaN()
		}
		return float64(n.Memory)
	})
}

func (m *Meter) changedSettings() (changed float64) {
	if !m.onNodes {
		return math.NaN()
	}
	for _, setting := range m.Platform.Settings {
		if setting.Changed {
			changed++
		}
	}
	return changed
}

func settingMetrics() []param.Metric {
	return []param.Metric{
		{Scope: param.PerSetting, Name: "set_to", Type: param.String, Label: "Value",
			Help: "The setting's value in the run."},
		{Scope: param.PerSetting, Name: "treatment", Type: param.String, Label: "Treatment",
			Help: "honoured or not modelled, after \"changed, \" if the sweep changes the site's own value."},
		{Scope: param.PerSetting, Name: "remark", Type: param.String, Label: "Remark",
			Help: "What the simulator does with it, or in its place."},
	}
}

func (m *Meter) addSettings() {
	for i, setting := range m.Platform.Settings {
		d := m.detailsOf(param.PerSetting, setting.Name, float64(i))
		treatment := "not modelled"
		if setting.Honoured {
			treatment = "honoured"
		}
		if setting.Changed {
			treatment = "changed, " + treatment
		}
		d.text("set_to", setting.Value)
		d.text("treatment", treatment)
		d.text("remark", setting.Note)
	}
}

// partitionsOf labels each job with the partition that it asks for, or else the default one.
// It has no Index on a platform without nodes.
func partitionsOf(w *model.Workload, p *model.Platform) (labels model.Labels) {
	first := slices.IndexFunc(p.Resources, func(r model.Resource) bool { return r.Nodes != nil })
	if first < 0 || w.Requests.Index == nil {
		return labels
	}
	machine := p.Resources[first].Nodes
	numbers := map[string]int32{"": -1}
	for i := range machine.Partitions {
		name := machine.Partitions[i].Name
		numbers[name], labels.Names = int32(i), append(labels.Names, name)
		if machine.Partitions[i].IsDefault {
			numbers[""] = int32(i)
		}
	}
	byRequest := make([]int32, len(w.Requests.Distinct))
	for i := range byRequest {
		name := w.Requests.Distinct[i].Partition
		if _, known := numbers[name]; !known {
			numbers[name] = int32(machine.FindPartition(name))
			if numbers[name] < 0 { // a list of several, or one of another resource
				numbers[name], labels.Names = int32(len(labels.Names)), append(labels.Names, name)
			}
		}
		byRequest[i] = numbers[name]
	}
	labels.Index = make([]int32, len(w.Requests.Index))
	for job, request := range w.Requests.Index {
		labels.Index[job] = byRequest[request]
	}
	return labels
}

func partitions(j *Jobs) JobValues {
	if j.partitions == nil {
		j.partitions = new(partitionsOf(j.Workload, j.Platform))
	}
	return labelValues(j.partitions)
}

func allocatedNodes(j *Jobs) JobValues {
	if !j.Platform.HasNodes() {
		return JobValues{}
	}
	return JobValues{Append: j.appendNodes, IfRan: true}
}

// appendNodes appends the names of the nodes that hold a job's cores, which are in order.
func (j *Jobs) appendNodes(text []byte, job int) []byte {
	machine := j.Platform.Resources[j.Schedule.Resource[job]].Nodes
	if machine == nil {
		return text
	}
	next := int32(0)
	for _, cores := range j.Schedule.Allocations.Of(job) {
		for node := max(next, machine.NodeOfCore(cores.First)); machine.FirstCore(node) < cores.End; node++ {
			if next > 0 {
				text = append(text, ' ')
			}
			text, next = append(text, machine.Nodes[node].Name...), node+1
		}
	}
	return text
}
