package workload

import (
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// gpuCount is a number of GPUs, of a kind or of any.
type gpuCount struct {
	count int32
	kind  string
}

// parseGPUs reads 2, a100:2 or a100, which is one.
func parseGPUs(text string) (gpus gpuCount, ok bool) {
	kind, digits, hasBoth := strings.Cut(text, ":")
	if !hasBoth {
		if kind, digits = "", text; !isNumber([]byte(text)) {
			kind, digits = text, "1"
		}
	}
	count, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || count > nodes.MaxGPUs || strings.ContainsAny(kind, " \t&,;|()[]*") {
		return gpuCount{}, false
	}
	if count == 0 {
		kind = ""
	}
	return gpuCount{int32(count), kind}, true
}

// parseGRES finds the GPUs in a list of generic resources such as gpu:a100:2,nvme:1.
func parseGRES(list string) (gpus gpuCount) {
	for item := range strings.SplitSeq(list, ",") {
		item, _, _ = strings.Cut(item, "(") // as in gpu:2(IDX:0-1)
		item = strings.TrimPrefix(strings.TrimPrefix(item, "gres/"), "gres:")
		name, rest, hasMore := strings.Cut(strings.Replace(item, "=", ":", 1), ":")
		if !hasMore {
			rest = "1"
		}
		if more, ok := parseGPUs(rest); ok && name == "gpu" {
			gpus = gpus.plus(more)
		}
	}
	return gpus
}

// plus keeps a kind only if all are of it.
func (g gpuCount) plus(more gpuCount) gpuCount {
	if g.count > 0 && g.kind != more.kind {
		more.kind = ""
	}
	return gpuCount{min(g.count+more.count, nodes.MaxGPUs), more.kind}
}

// withGPUType adds a type of GPU, which may be empty, to a condition on features.
func withGPUType(features, gpuType string) string {
	switch {
	case gpuType == "":
		return features
	case features == "":
		return "gpu:" + gpuType
	}
	return features + "&gpu:" + gpuType // a condition is read from left to right, so it needs no brackets
}
