package platform

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const maxDepth = 1000

func treeParams() []param.Param {
	return []param.Param{
		{
			Key: "platform.max_children", Type: param.Int, Default: int64(3), Min: param.Bound(1),
			Help: "Most children of a node. Each node joins a random earlier one that has room.",
		},
		{
			Key: "platform.egress", Type: param.Float, Unit: param.BytesPerSecond, Min: param.Bound(model.MinBandwidth),
			Help: "Cap on all that each node sends. Without it, only the links limit.",
		},
	}
}

// growTree makes the first node the root, which has no link of its own.
func growTree(nodes []model.Resource, maxChildren int, egress float64, stream *random.Stream) {
	nodes[0].Bandwidth = 0
	nodes[0].Latency = 0
	nodes[0].Egress = egress
	children, withRoom := make([]int, len(nodes)), []int{0}
	for node := 1; node < len(nodes); node++ {
		pick := stream.Int(len(withRoom))
		parent := withRoom[pick]
		nodes[node].Parent, nodes[node].Egress = parent, egress
		children[parent]++
		if children[parent] == maxChildren {
			withRoom[pick] = node
		} else {
			withRoom = append(withRoom, node)
		}
	}
}

// checkDepths fails at a node that is on a cycle or too far below the root.
func checkDepths(nodes []model.Resource) (node int, err error) {
	const visiting = -1
	depths := make([]int, len(nodes))
	var trail []int
	for start := range nodes {
		trail = trail[:0]
		for node = start; node != model.AtBroker && depths[node] == 0; node = nodes[node].Parent {
			depths[node] = visiting
			trail = append(trail, node)
		}
		depth := 0
		if node != model.AtBroker {
			depth = depths[node]
			if depth == visiting {
				nameOf := func(r int) string { return nodes[r].Name }
				cycle := input.DescribeCycle(trail[slices.Index(trail, node):], nameOf)
				return node, fmt.Errorf("the parents form a cycle: %s", cycle)
			}
		}
		for _, node := range slices.Backward(trail) {
			depth++
			if depth > maxDepth {
				const fault = "at %s the tree is deeper than the limit of %d levels"
				return node, fmt.Errorf(fault, nodes[node].Name, maxDepth)
			}
			depths[node] = depth
		}
	}
	return 0, nil
}
